package dev.cordon.console.desk;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One entry in a task's timeline: an event of its history, or something that its status tells.
 *
 * @param what a word or two, in lower case
 */
public record Moment(Instant at, String what, String message, Optional<String> stackTrace, Optional<String> worker) {
    static List<Moment> timeline(TaskStatus task, List<TaskEvent> history) {
        List<Moment> moments = new ArrayList<>();
        String dropped = history.size() == TaskEvent.KEPT
                ? " Only the latest %s events are kept.".formatted(TaskEvent.KEPT)
                : "";
        moments.add(plain(task.createdAt(), "enqueued", "In queue \"%s\".%s".formatted(task.queue(), dropped)));
        history.forEach(event -> moments.add(
                new Moment(event.at(), Words.word(event.type()), event.message(), event.stackTrace(), event.worker())));
        task.runningSince()
                .ifPresent(since -> moments.add(
                        new Moment(since, "running", "Claimed, and not ended yet.", Optional.empty(), task.worker())));
        if (task.state() == TaskState.SUCCEEDED) {
            moments.add(plain(task.endedAt().orElseThrow(), "succeeded", "On attempt %s.".formatted(task.attempts())));
        }
        return moments;
    }

    private static Moment plain(Instant at, String what, String message) {
        return new Moment(at, what, message, Optional.empty(), Optional.empty());
    }
}
