package dev.cordon.testkit;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Assertions on a task of any queue, as it is now. One that fails throws an {@link AssertionError} with its timeline. */
public final class TaskAssert {
    private final WorkQueue queue;
    private final TaskStatus task;
    private final List<TaskEvent> history;

    private TaskAssert(WorkQueue queue, TaskStatus task) {
        this.queue = queue;
        this.task = task;
        this.history = queue.history(task.id());
    }

    public static TaskAssert assertThat(WorkQueue queue, long taskId) {
        TaskStatus task = queue.find(taskId)
                .orElseThrow(() -> new AssertionError(
                        "There is no task %s. A task is removed when its kind's retention ends: by default 24 hours after it succeeds."
                                .formatted(taskId)));
        return new TaskAssert(queue, task);
    }

    public TaskAssert is(TaskState state) {
        return expect("its state", state, task.state());
    }

    public TaskAssert hasAttempts(int attempts) {
        return expect("its attempts", attempts, task.attempts());
    }

    public TaskAssert hasInterruptions(int interruptions) {
        return expect("its interruptions", interruptions, task.interruptions());
    }

    /** For a quarantined task, that is the end of its cool-down. */
    public TaskAssert isDueAt(Instant time) {
        return expect("its time", time, task.runAt());
    }

    public TaskAssert isInQueue(String queue) {
        return expect("its queue", queue, task.queue());
    }

    /** Exactly these, in this order. With none, nothing has gone wrong with it. */
    public TaskAssert hasHistory(TaskEvent.Type... types) {
        return expect(
                "its history",
                List.of(types),
                history.stream().map(TaskEvent::type).toList());
    }

    public TaskAssert hasErrorContaining(String text) {
        if (task.lastError().filter(error -> error.contains(text)).isEmpty()) {
            throw failure("its last error to contain \"%s\", but found %s"
                    .formatted(text, task.lastError().orElse("none")));
        }
        return this;
    }

    /** For assertions of your own. */
    public TaskStatus status() {
        return task;
    }

    private TaskAssert expect(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw failure("%s to be %s, but found %s".formatted(what, expected, found));
        }
        return this;
    }

    private AssertionError failure(String expectation) {
        StringJoiner text = new StringJoiner("\n");
        text.add("Task %s of \"%s\": expected %s.".formatted(task.id(), task.kind(), expectation));
        text.add(line(task.createdAt(), "ENQUEUED", ""));
        history.forEach(event -> text.add(line(event.at(), event.type().name(), event.message())));
        task.endedAt().ifPresent(time -> text.add(line(time, "ENDED", "")));
        text.add("It is %s, with %s attempts and %s interruptions%s."
                .formatted(
                        task.state(),
                        task.attempts(),
                        task.interruptions(),
                        task.endedAt().isPresent() ? "" : ", due at " + task.runAt()));
        if (task.state() == TaskState.READY) {
            whyItWaits().ifPresent(text::add);
        }
        return new AssertionError(text.toString());
    }

    private Optional<String> whyItWaits() {
        if (queue.workers().stream()
                .noneMatch(worker ->
                        worker.kinds().contains(task.kind()) && worker.queues().contains(task.queue()))) {
            return Optional.of("No running worker handles \"%s\" in the queue \"%s\". Did you call start()?"
                    .formatted(task.kind(), task.queue()));
        }
        return queue instanceof TestQueue
                ? Optional.of("A TestQueue runs tasks only during runDue() and advance().")
                : Optional.empty();
    }

    private static String line(Instant at, String type, String message) {
        return "  %-24s  %-11s  %s"
                .formatted(at.truncatedTo(ChronoUnit.MILLIS), type, message)
                .stripTrailing();
    }
}
