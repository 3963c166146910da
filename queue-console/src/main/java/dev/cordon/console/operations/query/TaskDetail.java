package dev.cordon.console.operations.query;

import dev.cordon.Death;
import dev.cordon.RawPayload;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One task's status, history, deaths and payload.
 *
 * @param deaths the recent deaths that the task was in, newest first
 * @param payload the payload, or its first bytes
 */
public record TaskDetail(TaskStatus task, List<TaskEvent> history, List<Death> deaths, RawPayload payload) {
    public static TaskDetail of(WorkQueue queue, long id, int payloadBytes) {
        TaskStatus task = queue.find(id).orElseThrow(() -> NotFoundException.task(id));
        return of(queue, task, queue::deaths, payloadBytes).orElseThrow(() -> NotFoundException.task(id));
    }

    /**
     * Returns empty if the task has been deleted meanwhile. The list of deaths can be long, so it is read only if the
     * task has been interrupted.
     */
    public static Optional<TaskDetail> of(
            WorkQueue queue, TaskStatus task, Supplier<List<Death>> deaths, int payloadBytes) {
        List<TaskEvent> history = queue.history(task.id());
        boolean interrupted = task.interruptions() > 0
                || history.stream().anyMatch(event -> event.type() == TaskEvent.Type.INTERRUPTED);
        List<Death> taskDeaths = (interrupted ? deaths.get() : List.<Death>of())
                .stream()
                        .filter(death -> DeathMatrix.findTask(death, task.id()).isPresent())
                        .toList();
        return Optional.ofNullable(queue.tasks()
                        .withId(task.id())
                        .payloads(1, payloadBytes)
                        .get(task.id()))
                .map(payload -> new TaskDetail(task, history, taskDeaths, payload));
    }

    /** Returns the entries oldest first. */
    public List<TimelineEntry> timeline() {
        return TimelineEntry.timeline(task, history);
    }

    public ShownValue shownPayload() {
        return new ShownValue(payload, task.payloadBytes());
    }

    public boolean isPayloadTruncated() {
        return shownPayload().isTruncated();
    }

    public String payloadText() {
        return shownPayload().text();
    }

    /** Returns the newest entry that has a stack trace. */
    public Optional<TimelineEntry> latestTrace() {
        return timeline().stream()
                .filter(entry -> entry.stackTrace().isPresent())
                .reduce((earlier, later) -> later);
    }

    public Optional<String> quarantineReason() {
        return history.stream()
                .filter(event -> event.type() == TaskEvent.Type.QUARANTINED)
                .map(TaskEvent::message)
                .reduce((earlier, later) -> later);
    }

    /** Returns the task's properties for display, by label. Absent ones are left out. */
    public Map<String, String> facts(Function<Instant, String> time) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Kind", task.kind());
        facts.put("Queue", task.queue());
        facts.put("Priority", Integer.toString(task.priority()));
        facts.put("Attempts", Formats.number(task.attempts()));
        facts.put("Interruptions", task.interruptions() + (task.suspect() ? ", so it runs alone" : ""));
        if (task.snoozes() > 0) {
            facts.put("Snoozes", Formats.number(task.snoozes()));
        }
        facts.put("Enqueued", time.apply(task.createdAt()));
        // A wait has its own end, and one for children has none.
        if (task.endedAt().isEmpty() && task.waitingFor().isEmpty()) {
            facts.put(task.state() == TaskState.QUARANTINED ? "Cool-down ends" : "Due", time.apply(task.runAt()));
        }
        task.deadline().ifPresent(deadline -> facts.put("Deadline", time.apply(deadline)));
        task.runningSince().ifPresent(since -> facts.put("Claimed", time.apply(since)));
        task.worker().ifPresent(worker -> facts.put("Worker", worker));
        task.progress().ifPresent(progress -> facts.put("Progress", Formats.progress(progress)));
        task.endedAt().ifPresent(end -> facts.put("Ended", time.apply(end)));
        task.uniqueKey().ifPresent(key -> facts.put("Unique key", key));
        task.flowKey().ifPresent(key -> facts.put("Flow key", key));
        task.batch().ifPresent(name -> facts.put("Batch", name));
        task.schedule().ifPresent(name -> facts.put("Schedule", name));
        task.parent().ifPresent(parent -> facts.put("Parent", "Task " + parent));
        if (task.outcomeUnknown()) {
            facts.put("Outcome", "Unknown: its one run was cut off, and may have done its work");
        }
        facts.replaceAll((name, value) -> Formats.oneLine(value));
        return facts;
    }
}
