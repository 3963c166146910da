package dev.cordon;

import java.util.List;
import java.util.Optional;

/**
 * Is told of deaths, quarantines and final failures by the worker that has just recorded them, so each event reaches
 * one process. An event is lost if that process dies first: alert on the {@link Overview}, and use a listener to add
 * detail.
 */
public interface QueueListener {
    /** A worker has died. It is called by the worker that noticed, which is often its replacement. */
    default void onDeath(WorkerDeath death) {}

    /** A task or its schedule was quarantined, after failures or after interruptions. */
    default void onQuarantine(TaskTrouble task) {}

    /** A task has failed for good. */
    default void onFinalFailure(TaskTrouble task) {}

    /** A worker of this process has begun to have a {@linkplain Worker#restartReason() reason for a restart}. */
    default void onRestartNeeded(String reason) {}

    /**
     * A summary of a {@link Death}.
     *
     * @param worker its name, which includes its host and pid
     * @param taskIds the tasks that it owned
     */
    record WorkerDeath(String worker, Death.Cause cause, List<Long> taskIds) {
        public WorkerDeath {
            taskIds = List.copyOf(taskIds);
        }
    }

    /**
     * A task that was quarantined or has failed for good. {@link WorkQueue#payload} reads its payload.
     *
     * @param reason the events added to its history, printable and on one line
     */
    record TaskTrouble(
            long taskId,
            String queue,
            String kind,
            String reason,
            Optional<String> uniqueKey,
            Optional<String> flowKey) {}
}
