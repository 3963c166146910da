package dev.cordon.spring.queue;

import dev.cordon.ChangePreview;
import dev.cordon.Changes;
import dev.cordon.Publisher;
import dev.cordon.RawPayload;
import dev.cordon.TaskChange;
import dev.cordon.TaskError;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.spring.transaction.QueueTransactions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A selection whose changes join the current Spring transaction. Its reads do not, so they work in any transaction.
 *
 * @param committed the same selection outside any transaction
 * @param narrowing makes the same selection within one
 */
record TransactionalTasks(
        WorkQueue queue,
        QueueTransactions transactions,
        TaskSelection committed,
        Function<Publisher, TaskSelection> narrowing)
        implements TaskSelection {
    @Override
    public TaskSelection withId(long... ids) {
        long[] copy = ids.clone();
        return narrow(tasks -> tasks.withId(copy));
    }

    @Override
    public TaskSelection withUniqueKey(String kind, String key) {
        return narrow(tasks -> tasks.withUniqueKey(kind, key));
    }

    @Override
    public TaskSelection ofKind(String kind) {
        return narrow(tasks -> tasks.ofKind(kind));
    }

    @Override
    public TaskSelection inQueue(String name) {
        return narrow(tasks -> tasks.inQueue(name));
    }

    @Override
    public TaskSelection ofSchedule(String name) {
        return narrow(tasks -> tasks.ofSchedule(name));
    }

    @Override
    public TaskSelection inBatch(String name) {
        return narrow(tasks -> tasks.inBatch(name));
    }

    @Override
    public TaskSelection childrenOf(long parentId) {
        return narrow(tasks -> tasks.childrenOf(parentId));
    }

    @Override
    public TaskSelection withFlowKey(String key) {
        return narrow(tasks -> tasks.withFlowKey(key));
    }

    @Override
    public TaskSelection inState(TaskState... states) {
        TaskState[] copy = states.clone();
        return narrow(tasks -> tasks.inState(copy));
    }

    @Override
    public TaskSelection after(long id) {
        return narrow(tasks -> tasks.after(id));
    }

    @Override
    public TaskSelection before(long id) {
        return narrow(tasks -> tasks.before(id));
    }

    @Override
    public TaskSelection suspects() {
        return narrow(TaskSelection::suspects);
    }

    @Override
    public TaskSelection containing(String text) {
        return narrow(tasks -> tasks.containing(text));
    }

    @Override
    public List<TaskStatus> list(Order order, int limit) {
        return committed.list(order, limit);
    }

    @Override
    public Map<Long, RawPayload> payloads(int limit, int maxBytes) {
        return committed.payloads(limit, maxBytes);
    }

    @Override
    public long count() {
        return committed.count();
    }

    @Override
    public List<Long> ids(int limit) {
        return committed.ids(limit);
    }

    @Override
    public List<TaskError> errors(int limit) {
        return committed.errors(limit);
    }

    @Override
    public List<ChangePreview> preview(TaskChange change, int limit) {
        return committed.preview(change, limit);
    }

    @Override
    public Changes apply(TaskChange change) {
        return transactions.change(queue, narrowing.andThen(tasks -> tasks.apply(change)));
    }

    private TaskSelection narrow(UnaryOperator<TaskSelection> step) {
        return new TransactionalTasks(queue, transactions, step.apply(committed), narrowing.andThen(step));
    }
}
