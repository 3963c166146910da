package dev.cordon.console.cli;

import static java.util.stream.Collectors.joining;

import dev.cordon.Death;
import dev.cordon.RawPayload;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Lineup;
import dev.cordon.console.desk.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables that several commands print. */
final class Tables {
    private static final int PREVIEW = 60;
    private static final int TASKS_NAMED = 8;

    private Tables() {}

    static Table<TaskStatus> tasks(WorkQueue queue, List<TaskStatus> tasks, Instant now) {
        long[] ids = tasks.stream().mapToLong(TaskStatus::id).toArray();
        Map<Long, RawPayload> payloads = queue.tasks().withId(ids).payloads(Math.max(1, ids.length), 4 * PREVIEW + 1);
        return new Table<>(tasks)
                .figure("ID", TaskStatus::id)
                .text("KIND", TaskStatus::kind)
                .text("QUEUE", TaskStatus::queue)
                .text("STATE", task -> Words.word(task.state()))
                .text("WHEN", task -> Words.moment(task, now))
                .figure("ATTEMPTS", TaskStatus::attempts)
                .figure("INTERRUPTIONS", TaskStatus::interruptions)
                .optional("FLOW KEY", task -> task.flowKey().map(key -> Words.line(key, PREVIEW)))
                .optional("BATCH", task -> task.batch().map(name -> Words.line(name, PREVIEW)))
                .optional("WORKER", TaskStatus::worker)
                .figure("SIZE", task -> Words.size(task.payloadBytes()))
                .optional(
                        "PAYLOAD",
                        task -> Optional.ofNullable(payloads.get(task.id()))
                                .map(start -> Words.line(start.text(), PREVIEW)))
                .optional("LAST ERROR", task -> task.lastError().map(error -> Words.line(error, PREVIEW)));
    }

    static Table<Death> deaths(List<Death> deaths, Instant now) {
        Lineup lineup = Lineup.of(deaths, deaths.size());
        return new Table<>(deaths)
                .text("NOTICED", death -> Words.relative(death.noticedAt(), now))
                .text("HOST", Death::host)
                .figure("PID", Death::pid)
                .text("THE WORKER", death -> Words.cause(death.cause()))
                .figure("HEAP AT LAST HEARTBEAT", death -> Words.heap(death.heapUsed(), death.heapMax()))
                .text(
                        "CULPRIT",
                        death -> death.culprit().isPresent()
                                ? Long.toString(death.culprit().getAsLong())
                                : "")
                .text("TASKS", death -> held(lineup.byLikelihood(death)));
    }

    private static String held(List<Death.HeldTask> tasks) {
        int more = tasks.size() - TASKS_NAMED;
        String named = tasks.stream()
                .limit(TASKS_NAMED)
                .map(task -> task.id() + (task.alone() ? " (alone)" : ""))
                .collect(joining(", "));
        return named.isEmpty() ? "none" : named + (more > 0 ? " and " + more + " more" : "");
    }
}
