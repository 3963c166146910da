package dev.cordon.console.operations.query;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One entry in a task's timeline: an event from its history, or one derived from its status.
 *
 * @param label one or two words, in lower case
 */
public record TimelineEntry(
        Instant at, String label, String message, Optional<String> stackTrace, Optional<String> worker) {
    static List<TimelineEntry> timeline(TaskStatus task, List<TaskEvent> history) {
        List<TimelineEntry> moments = new ArrayList<>();
        String dropped = history.size() == TaskEvent.KEPT
                ? " Only the latest %s events are kept.".formatted(TaskEvent.KEPT)
                : "";
        moments.add(of(task.createdAt(), "enqueued", "In queue \"%s\".%s".formatted(task.queue(), dropped)));
        history.forEach(event -> moments.add(new TimelineEntry(
                event.at(), Formats.label(event.type()), event.message(), event.stackTrace(), event.worker())));
        task.runningSince()
                .ifPresent(since -> moments.add(new TimelineEntry(
                        since, "running", "Claimed, and not ended yet.", Optional.empty(), task.worker())));
        if (task.state() == TaskState.SUCCEEDED) {
            moments.add(of(task.endedAt().orElseThrow(), "succeeded", "On attempt %s.".formatted(task.attempts())));
        }
        return moments;
    }

    private static TimelineEntry of(Instant at, String what, String message) {
        return new TimelineEntry(at, what, message, Optional.empty(), Optional.empty());
    }
}
