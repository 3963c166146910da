package dev.cordon.console.operations.query;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.HashMap;
import java.util.Map;

/** Finds the schedules that have a tick which has failed for good. */
public final class FailedTicks {
    private static final int FAILED_TASKS_READ = 500;

    private FailedTicks() {}

    /** Returns the newest such tick's id, by the schedule's name. It looks among the newest {@value #FAILED_TASKS_READ} failed tasks. */
    public static Map<String, Long> of(WorkQueue queue) {
        Map<String, Long> failed = new HashMap<>();
        for (TaskStatus task :
                queue.tasks().inState(TaskState.FAILED).list(TaskSelection.Order.NEWEST, FAILED_TASKS_READ)) {
            task.schedule().ifPresent(name -> failed.putIfAbsent(name, task.id()));
        }
        return failed;
    }
}
