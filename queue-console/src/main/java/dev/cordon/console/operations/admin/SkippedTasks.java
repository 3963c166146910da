package dev.cordon.console.operations.admin;

import dev.cordon.ChangePreview;
import dev.cordon.ChangePreview.Refusal;
import dev.cordon.TaskState;
import dev.cordon.console.text.Formats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts the tasks that a change leaves as they are, by reason. */
final class SkippedTasks {
    static final String GONE = "it does not exist, or does not match the filter";
    static final String CHANGED = "it has changed since it was counted";

    private final Map<String, Long> counts = new LinkedHashMap<>();
    private long conflicts;

    /** Counts the tasks that the previews refuse, and returns the others. */
    List<ChangePreview> addRefused(List<ChangePreview> previews) {
        for (ChangePreview task : previews) {
            task.refusal().ifPresent(refusal -> add(reason(refusal, task.state()), 1));
            if (task.refusal().filter(SkippedTasks::isConflict).isPresent()) {
                conflicts++;
            }
        }
        return previews.stream().filter(task -> task.refusal().isEmpty()).toList();
    }

    /** Counts failed tasks whose key or schedule was taken between the preview and the change. */
    void addConflicts(int count) {
        add("another task has taken its key or its schedule", count);
        conflicts += count;
    }

    void add(String reason, long count) {
        if (count > 0) {
            counts.merge(reason, count, Long::sum);
        }
    }

    long total() {
        return counts.values().stream().mapToLong(count -> count).sum();
    }

    long conflicts() {
        return conflicts;
    }

    /** Returns a sentence for each reason, such as "Skips 1 task: its state is running." */
    List<String> describe(String verb) {
        List<String> sentences = new ArrayList<>();
        counts.forEach((reason, count) -> sentences.add("%s %s%s %s."
                .formatted(verb, Formats.count(count, "task"), count == 1 ? ":" : ", each because", reason)));
        if (conflicts > 0) {
            sentences.add("If the work of a failed task is still needed, enqueue it as a new task."
                    + " If it blocks its flow key, delete it to let the later tasks run.");
        }
        return sentences;
    }

    static String reason(Refusal refusal, TaskState state) {
        return switch (refusal) {
            case STATE -> "its state is " + Formats.label(state);
            case NOTHING_TO_RETRY -> "it is only delayed, and has neither failed nor snoozed";
            case WAITING -> "it sleeps, or awaits a signal or children";
            case NO_SUCH_STEP -> "it has not reached that step";
            case DUE_LATER -> "it is already due later than that";
            case ALREADY_CANCELLED -> "it has already been told to stop";
            case REPLACED -> "a later task has replaced it";
            case KEY_TAKEN -> "another task has its unique key";
            case SCHEDULE_TAKEN -> "its schedule has another tick, or is gone";
        };
    }

    private static boolean isConflict(Refusal refusal) {
        return refusal == Refusal.REPLACED || refusal == Refusal.KEY_TAKEN || refusal == Refusal.SCHEDULE_TAKEN;
    }
}
