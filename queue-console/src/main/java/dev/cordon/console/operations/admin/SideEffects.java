package dev.cordon.console.operations.admin;

import dev.cordon.BatchStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what a change does beyond its own tasks: to their batches, and to the tasks that wait behind them. */
final class SideEffects {
    private SideEffects() {}

    /** Looks at the plan's sample, and says what may hold for the tasks beyond it. */
    static List<String> of(ChangePlan plan) {
        List<TaskStatus> sample = plan.sample();
        if (plan.action() == TaskAction.RETRY) {
            return reopenedBatches(plan.queue(), sample, plan.count() > sample.size());
        }
        return plan.action().isIrreversible() ? unblockedKeys(plan.queue(), sample) : List.of();
    }

    private static List<String> reopenedBatches(WorkQueue queue, List<TaskStatus> sample, boolean more) {
        List<String> notes = sample.stream()
                .filter(task -> task.state() == TaskState.FAILED)
                .flatMap(task -> task.batch().stream())
                .distinct()
                .flatMap(name -> queue.batches().find(name).stream())
                .filter(batch -> batch.state() == BatchStatus.State.FAILED)
                .map(batch -> "This reopens batch %s%s."
                        .formatted(
                                Formats.quoted(batch.name()),
                                batch.followUp().isPresent() ? ", whose follow-up will run again" : ""))
                .toList();
        return notes.isEmpty() && more
                ? List.of(
                        "If a failed task is in a batch that has ended, the batch is reopened, and its follow-up will run again.")
                : notes;
    }

    private static List<String> unblockedKeys(WorkQueue queue, List<TaskStatus> sample) {
        Set<Long> keyed = sample.stream()
                .filter(task -> task.flowKey().isPresent())
                .map(TaskStatus::id)
                .collect(Collectors.toSet());
        return keyed.isEmpty()
                ? List.of()
                : queue.overview().blockedKeys().stream()
                        .filter(key -> keyed.contains(key.taskId()))
                        .map(key -> "The later tasks of key %s will then run without task %s."
                                .formatted(Formats.quoted(key.flowKey()), key.taskId()))
                        .distinct()
                        .toList();
    }
}
