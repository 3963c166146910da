package dev.cordon.spi;

import dev.cordon.Death;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.RawPayload;
import dev.cordon.StepStatus;
import dev.cordon.TaskError;
import dev.cordon.TaskEvent;
import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import dev.cordon.WorkerStatus;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.WaitFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Answers an operator's queries, in the orders that {@link dev.cordon.WorkQueue} states. None reads a whole payload
 * unless asked to.
 */
public interface TaskQueries {
    List<TaskStatus> list(TaskFilter filter, TaskSelection.Order order, int limit);

    Map<Long, RawPayload> payloads(TaskFilter filter, int limit, int maxBytes);

    List<Throughput> throughput(Instant from, Duration step, int steps);

    long count(TaskFilter filter);

    List<Long> ids(TaskFilter filter, int limit);

    List<TaskError> errors(TaskFilter filter, int limit);

    /** What only the store knows of why tasks wait. Those that do not wait are left out. */
    List<WaitFacts> waitFacts(Set<Long> taskIds);

    KindActivity activity(String kind, Duration window);

    List<TaskEvent> history(long taskId);

    List<StepStatus> steps(long taskId);

    List<String> unreadSignals(long taskId);

    /** The value of a step that is done. The {@linkplain StoredStep#RESULT result} counts only once the task has succeeded. */
    Optional<byte[]> stepValue(long taskId, String step);

    /** Those of the tasks that are stored and have not ended. */
    Set<Long> unfinished(Collection<Long> taskIds);

    List<Death> deaths(long beforeId, int limit);

    List<WorkerStatus> workers();

    List<KindStatus> kinds();

    Overview overview();
}
