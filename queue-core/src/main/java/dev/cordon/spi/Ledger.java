package dev.cordon.spi;

import dev.cordon.Death;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.TaskEvent;
import dev.cordon.TaskStatus;
import dev.cordon.WorkerStatus;
import java.util.List;

/** What an operator reads, in the orders that {@link dev.cordon.WorkQueue} states. None of it reads a payload. */
public interface Ledger {
    List<TaskStatus> list(TaskFilter filter, int limit);

    long count(TaskFilter filter);

    List<TaskEvent> history(long taskId);

    List<Death> deaths(int limit);

    List<WorkerStatus> workers();

    List<KindStatus> kinds();

    Overview overview();
}
