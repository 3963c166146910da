package dev.cordon.console.cli.output;

import static java.util.stream.Collectors.joining;

import dev.cordon.Death;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.DeathMatrix;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.List;

/** The tables that several commands print. */
public final class CommonTables {
    private static final int PREVIEW_LENGTH = 60;
    private static final int MAX_IDS_LISTED = 8;

    private CommonTables() {}

    public static TextTable<TaskStatus> tasks(WorkQueue queue, List<TaskStatus> tasks, Instant now) {
        PayloadPreviews previews = PayloadPreviews.ofTasks(queue, tasks, PREVIEW_LENGTH);
        return new TextTable<>(tasks)
                .numeric("ID", TaskStatus::id)
                .text("KIND", TaskStatus::kind)
                .text("QUEUE", TaskStatus::queue)
                .text("STATE", task -> Formats.label(task.state()))
                .text("WHEN", task -> Formats.stateTime(task, now))
                .numeric("ATTEMPTS", TaskStatus::attempts)
                .numeric("INTERRUPTIONS", TaskStatus::interruptions)
                .optional("FLOW KEY", task -> task.flowKey().map(key -> Formats.oneLine(key, PREVIEW_LENGTH)))
                .optional("BATCH", task -> task.batch().map(name -> Formats.oneLine(name, PREVIEW_LENGTH)))
                .optional("WORKER", TaskStatus::worker)
                .numeric("SIZE", task -> Formats.size(task.payloadBytes()))
                .text("PAYLOAD", task -> previews.text(task.id()))
                .optional("LAST ERROR", task -> task.lastError().map(error -> Formats.oneLine(error, PREVIEW_LENGTH)));
    }

    public static TextTable<Death> deaths(List<Death> deaths, Instant now) {
        DeathMatrix matrix = DeathMatrix.of(deaths, deaths.size());
        return new TextTable<>(deaths)
                .text("NOTICED", death -> Formats.relative(death.noticedAt(), now))
                .text("HOST", Death::host)
                .numeric("PID", Death::pid)
                .text("THE WORKER", death -> Formats.deathCause(death.cause()))
                .numeric("HEAP AT LAST HEARTBEAT", death -> Formats.heap(death.heapUsed(), death.heapMax()))
                .text(
                        "CULPRIT",
                        death -> death.culprit().isPresent()
                                ? Long.toString(death.culprit().getAsLong())
                                : "")
                .text("TASKS", death -> describeTasks(matrix.byLikelihood(death)));
    }

    private static String describeTasks(List<Death.HeldTask> tasks) {
        int more = tasks.size() - MAX_IDS_LISTED;
        String named = tasks.stream()
                .limit(MAX_IDS_LISTED)
                .map(task -> task.id() + (task.alone() ? " (alone)" : ""))
                .collect(joining(", "));
        return named.isEmpty() ? "none" : named + (more > 0 ? " and " + more + " more" : "");
    }
}
