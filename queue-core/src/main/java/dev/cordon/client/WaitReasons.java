package dev.cordon.client;

import dev.cordon.BlockedKey;
import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.WaitReason;
import dev.cordon.WaitReason.Subject;
import dev.cordon.WaitingFor;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.WaitFacts;
import dev.cordon.spi.task.WaitFacts.StoredKind;
import dev.cordon.spi.task.WaitFacts.Usage;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides from a store's facts why a task waits, and words each reason. */
final class WaitReasons {
    private final WaitFacts task;
    private final String kind;
    private final String key;
    private final List<WaitReason> reasons = new ArrayList<>();

    private WaitReasons(WaitFacts task) {
        this.task = task;
        this.kind = Printable.quoted(task.kind());
        this.key = Printable.quoted(task.flowKey().orElse(""));
    }

    static List<WaitReason> of(WaitFacts task) {
        return new WaitReasons(task).all();
    }

    private List<WaitReason> all() {
        boolean due = !task.runAt().isAfter(task.now());
        if (!due) {
            addNotDue();
        }
        addEarlierRuns();
        addPauses();
        task.stored().ifPresent(stored -> {
            addContainment(stored);
            addKey(stored);
            if (due) {
                addLimits(stored);
            }
        });
        if (!task.served()) {
            add(
                    WaitReason.Type.NO_WORKER,
                    "No live worker handles kind %s in queue %s.".formatted(kind, Printable.quoted(task.queue())),
                    kindSubject(),
                    null);
        }
        if (task.served() && task.breakersOpen()) {
            add(
                    WaitReason.Type.BREAKER_OPEN,
                    "The circuit breaker of kind %s is open on every worker that could take it.".formatted(kind),
                    kindSubject(),
                    null);
        }
        if (reasons.isEmpty()) {
            add(
                    WaitReason.Type.BACKLOG,
                    "It waits for a worker to take it. The workers may be busy.",
                    kindSubject(),
                    null);
        }
        return List.copyOf(reasons);
    }

    private void addNotDue() {
        switch (task.reason()) {
            case RETRY ->
                addUntilDue(WaitReason.Type.RETRY, "It waits to run again, after a failure or an interruption.");
            case QUARANTINE -> addUntilDue(WaitReason.Type.QUARANTINE, "It is in quarantine.");
            case WAIT -> task.waitingFor().ifPresentOrElse(this::addWait, this::addDelay);
            case DELAY -> addDelay();
        }
    }

    private void addDelay() {
        if (task.waitingFor().isPresent()) {
            addUntilDue(
                    WaitReason.Type.DELAY,
                    "It was postponed while it waited at step %s. What comes for it meanwhile is kept."
                            .formatted(Printable.quoted(task.waitingFor().get().step())));
        } else if (task.snoozes() == 0) {
            addUntilDue(WaitReason.Type.DELAY, "It is not due yet.");
        } else {
            addUntilDue(
                    WaitReason.Type.SNOOZE,
                    "It is not due yet. Its handler has snoozed it %s."
                            .formatted(task.snoozes() == 1 ? "once" : task.snoozes() + " times"));
        }
    }

    private void addWait(WaitingFor wait) {
        String step = Printable.quoted(wait.step());
        switch (wait.type()) {
            case SLEEP -> addUntilDue(WaitReason.Type.SLEEP, "It sleeps at step %s.".formatted(step));
            case SIGNAL ->
                addUntilDue(
                        WaitReason.Type.SIGNAL,
                        "It waits at step %s for signal %s."
                                .formatted(
                                        step,
                                        wait.signals().stream()
                                                .map(Printable::quoted)
                                                .collect(Collectors.joining(" or "))));
            default ->
                add(
                        WaitReason.Type.CHILDREN,
                        "It waits for %s of its children to end.%s"
                                .formatted(
                                        wait.type() == StepStatus.Type.ANY_CHILD ? "one" : "all",
                                        task.unfinishedChild()
                                                .map(" Task %s has not."::formatted)
                                                .orElse("")),
                        task.unfinishedChild().map(WaitReasons::taskSubject).orElse(null),
                        null);
        }
    }

    private void addEarlierRuns() {
        task.replaced()
                .ifPresent(old -> add(
                        WaitReason.Type.REPLACED_RUN,
                        "It replaces task %s, and starts only after that task's run has ended.".formatted(old),
                        taskSubject(old),
                        null));
        task.stuckRun()
                .ifPresent(run -> add(
                        WaitReason.Type.STUCK_RUN,
                        run.worker().isPresent()
                                ? "Its last run was told to stop, and has not returned. Restarting its worker ends that run."
                                : "Its last run was stuck and has ended, which no worker has noticed yet.",
                        run.worker()
                                .map(name -> new Subject(Subject.Type.WORKER, name))
                                .orElse(null),
                        null));
    }

    private void addPauses() {
        if (task.queuePaused()) {
            addPause(WaitReason.Type.QUEUE_PAUSED, "Queue", new Subject(Subject.Type.QUEUE, task.queue()));
        }
        if (task.kindPaused()) {
            addPause(WaitReason.Type.KIND_PAUSED, "Kind", kindSubject());
        }
        // A tick that was triggered by hand is not parked, and runs though its schedule is paused.
        task.pausedSchedule()
                .filter(name -> task.parked())
                .ifPresent(name -> addPause(
                        WaitReason.Type.SCHEDULE_PAUSED, "Schedule", new Subject(Subject.Type.SCHEDULE, name)));
    }

    private void addPause(WaitReason.Type type, String noun, Subject paused) {
        add(type, "%s %s is paused.".formatted(noun, Printable.quoted(paused.name())), paused, null);
    }

    private void addContainment(StoredKind stored) {
        Optional<Instant> heldUntil = stored.heldUntil().filter(task.now()::isBefore);
        if (heldUntil.isPresent()) {
            add(
                    WaitReason.Type.KIND_HELD,
                    "Kind %s is held, because its tasks keep killing their workers.".formatted(kind),
                    kindSubject(),
                    heldUntil.get());
        } else if (stored.onTrial()) {
            add(
                    WaitReason.Type.KIND_ON_TRIAL,
                    "Kind %s is on trial, so its tasks run alone and one at a time.".formatted(kind),
                    kindSubject(),
                    null);
        }
        if (task.lane() == Lane.ALONE) {
            add(WaitReason.Type.ISOLATION, "It is a suspect, so it needs a worker that runs nothing else.", null, null);
        }
    }

    private void addKey(StoredKind stored) {
        earlierTask(stored)
                .ifPresent(first -> add(
                        WaitReason.Type.EARLIER_TASK,
                        "Task %s comes first in key %s%s"
                                .formatted(
                                        first.id(),
                                        key,
                                        switch (first.state()) {
                                            case FAILED -> ", and has failed. " + advice(first);
                                            case QUARANTINED -> ", and is in quarantine. " + advice(first);
                                            default -> ".";
                                        }),
                        taskSubject(first.id()),
                        null));
        task.keyHold()
                .ifPresent(hold -> add(
                        WaitReason.Type.KEY_HELD,
                        "Key %s is held, because task %s snoozed the whole key.".formatted(key, hold.taskId()),
                        taskSubject(hold.taskId()),
                        hold.until()));
    }

    private String advice(WaitFacts.Earlier first) {
        return new BlockedKey(task.queue(), task.kind(), task.flowKey().orElse(""), first.id(), first.state()).advice();
    }

    private Optional<WaitFacts.Earlier> earlierTask(StoredKind stored) {
        Optional<WaitFacts.Earlier> running = stored.ofKey()
                .flatMap(Usage::firstRun)
                .filter(id -> id < task.id() && stored.limits().order() != KeyOrder.ANY)
                .map(id -> new WaitFacts.Earlier(id, TaskState.RUNNING));
        return Stream.concat(task.earlier().stream(), running.stream())
                .min(Comparator.comparingLong(WaitFacts.Earlier::id));
    }

    private void addLimits(StoredKind stored) {
        Limits limits = stored.limits();
        stored.ofKind().ifPresent(used -> addLimits("Kind " + kind, used, limits.maxRunning(), limits.rateLimit()));
        OptionalInt perKey = limits.order() == KeyOrder.ANY
                ? limits.maxRunningPerKey()
                : earlierTask(stored).isPresent() ? OptionalInt.empty() : OptionalInt.of(1);
        stored.ofKey().ifPresent(used -> addLimits("Key " + key, used, perKey, limits.rateLimitPerKey()));
    }

    private void addLimits(String owner, Usage used, OptionalInt maxRunning, Optional<Limits.Rate> rate) {
        int reserved = task.lane() == Lane.ALONE ? 0 : used.suspects();
        if (maxRunning.isPresent() && used.runs() + reserved >= maxRunning.getAsInt()) {
            long holder = used.firstRun().or(used::firstSuspect).orElseThrow();
            add(
                    WaitReason.Type.RUNNING_LIMIT,
                    "%s is at its limit of %s running at once. Task %s has a place."
                            .formatted(owner, maxRunning.getAsInt(), holder),
                    taskSubject(holder),
                    null);
        }
        if (rate.isPresent() && used.starts() + reserved >= rate.get().starts()) {
            add(
                    WaitReason.Type.RATE_LIMIT,
                    "%s has used up its rate of %s in %s."
                            .formatted(
                                    owner,
                                    rate.get().starts(),
                                    Units.time(rate.get().period())),
                    kindSubject(),
                    used.nextDrop().orElse(null));
        }
    }

    private void addUntilDue(WaitReason.Type type, String message) {
        add(type, message, null, task.runAt());
    }

    private void add(WaitReason.Type type, String message, @Nullable Subject subject, @Nullable Instant until) {
        reasons.add(new WaitReason(type, message, Optional.ofNullable(subject), Optional.ofNullable(until)));
    }

    private Subject kindSubject() {
        return new Subject(Subject.Type.KIND, task.kind());
    }

    private static Subject taskSubject(long id) {
        return new Subject(Subject.Type.TASK, Long.toString(id));
    }
}
