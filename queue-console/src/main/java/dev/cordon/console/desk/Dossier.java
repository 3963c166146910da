package dev.cordon.console.desk;

import dev.cordon.Death;
import dev.cordon.RawPayload;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All that is known of one task.
 *
 * @param deaths those of the latest that held it, newest first
 * @param payload as far as it was read
 */
public record Dossier(TaskStatus task, List<TaskEvent> history, List<Death> deaths, RawPayload payload) {
    public static Dossier of(WorkQueue queue, long id, int payloadBytes) {
        TaskStatus task = queue.find(id).orElseThrow(() -> NotFound.task(id));
        return of(queue, task, queue::deaths, payloadBytes).orElseThrow(() -> NotFound.task(id));
    }

    /** Empty if the task has gone meanwhile. The log of deaths can be long, and is asked for only if the task is in it. */
    public static Optional<Dossier> of(
            WorkQueue queue, TaskStatus task, Supplier<List<Death>> deaths, int payloadBytes) {
        List<TaskEvent> history = queue.history(task.id());
        boolean interrupted = task.interruptions() > 0
                || history.stream().anyMatch(event -> event.type() == TaskEvent.Type.INTERRUPTED);
        List<Death> its = (interrupted ? deaths.get() : List.<Death>of())
                .stream()
                        .filter(death -> Lineup.held(death, task.id()).isPresent())
                        .toList();
        return Optional.ofNullable(queue.tasks()
                        .withId(task.id())
                        .payloads(1, payloadBytes)
                        .get(task.id()))
                .map(payload -> new Dossier(task, history, its, payload));
    }

    /** Oldest first. */
    public List<Moment> timeline() {
        return Moment.timeline(task, history);
    }

    public boolean isCutOff() {
        return payload.size() < task.payloadBytes();
    }

    /** Printable, and indented if it is whole JSON. */
    public String payloadText() {
        return Words.block(
                isCutOff() ? payload.text() : JsonText.indented(payload).orElseGet(payload::text));
    }

    public Optional<String> quarantineReason() {
        return history.stream()
                .filter(event -> event.type() == TaskEvent.Type.QUARANTINED)
                .map(TaskEvent::message)
                .reduce((earlier, later) -> later);
    }

    /** The facts that it has, by their names. */
    public Map<String, String> facts(Function<Instant, String> time) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Kind", task.kind());
        facts.put("Queue", task.queue());
        facts.put("Priority", Integer.toString(task.priority()));
        facts.put("Attempts", Words.number(task.attempts()));
        facts.put("Interruptions", task.interruptions() + (task.suspect() ? ", so it runs alone" : ""));
        facts.put("Enqueued", time.apply(task.createdAt()));
        if (task.endedAt().isEmpty()) {
            facts.put(task.state() == TaskState.QUARANTINED ? "Cool-down ends" : "Due", time.apply(task.runAt()));
        }
        task.runningSince().ifPresent(since -> facts.put("Claimed", time.apply(since)));
        task.worker().ifPresent(worker -> facts.put("Worker", worker));
        task.progress().ifPresent(progress -> facts.put("Progress", Words.progress(progress)));
        task.endedAt().ifPresent(end -> facts.put("Ended", time.apply(end)));
        task.uniqueKey().ifPresent(key -> facts.put("Unique key", key));
        task.flowKey().ifPresent(key -> facts.put("Flow key", key));
        task.batch().ifPresent(name -> facts.put("Batch", name));
        task.schedule().ifPresent(name -> facts.put("Schedule", name));
        if (task.outcomeUnknown()) {
            facts.put("Outcome", "Unknown: its one run was cut off, and may have done its work");
        }
        facts.replaceAll((name, value) -> Words.line(value));
        return facts;
    }
}
