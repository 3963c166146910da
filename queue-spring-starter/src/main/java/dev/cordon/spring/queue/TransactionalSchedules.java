package dev.cordon.spring.queue;

import dev.cordon.ScheduleStatus;
import dev.cordon.Schedules;
import dev.cordon.SearchResult;
import dev.cordon.WorkQueue;
import dev.cordon.spring.transaction.QueueTransactions;
import java.util.List;
import java.util.Optional;

/** Schedules whose changes join the current Spring transaction. */
record TransactionalSchedules(WorkQueue queue, QueueTransactions transactions) implements Schedules {
    @Override
    public Optional<ScheduleStatus> find(String name) {
        return queue.schedules().find(name);
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        return queue.schedules().list(afterName, limit);
    }

    @Override
    public SearchResult<ScheduleStatus> search(String text, long skip, int limit) {
        return queue.schedules().search(text, skip, limit);
    }

    @Override
    public boolean pause(String name) {
        return transactions.change(queue, within -> within.schedules().pause(name));
    }

    @Override
    public boolean resume(String name) {
        return transactions.change(queue, within -> within.schedules().resume(name));
    }

    @Override
    public boolean trigger(String name) {
        return transactions.change(queue, within -> within.schedules().trigger(name));
    }

    @Override
    public boolean delete(String name) {
        return transactions.change(queue, within -> within.schedules().delete(name));
    }
}
