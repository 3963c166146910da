package dev.cordon.containment;

import static java.util.stream.Collectors.toSet;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.DeathEvidence.OwnedTask;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.transition.TransitionBuilder;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * What follows from a death.
 *
 * <p>A death interrupts every task that the worker held, so a plain counter would convict the neighbours too. After one
 * interruption the tasks return one by one, which parts the killer from them. One short of its budget a task is a
 * suspect and runs alone, and only a death there convicts it. The deaths that it explains are then struck from every
 * other task's count.
 */
public final class DeathPolicy {
    /** All of a dead worker's tasks are due again within this many of its heartbeats. */
    private static final int RETURN_WINDOW_HEARTBEATS = 30;

    private final DeathEvidence evidence;
    private final Set<Long> ownThreadFailed;
    private final Map<Long, Long> culprits = new TreeMap<>();

    private DeathPolicy(DeathEvidence evidence, Set<Long> accused) {
        this.evidence = evidence;
        this.ownThreadFailed = accused;
    }

    /** Judges a death. The accused are the tasks whose own threads ran out of memory or called exit. */
    public static DeathDecision decide(DeathEvidence evidence, Death.Cause cause, Set<Long> accused) {
        return new DeathPolicy(evidence, accused).decision(cause);
    }

    private DeathDecision decision(Death.Cause cause) {
        List<Transition> moves = new ArrayList<>();
        List<OwnedTask> others = new ArrayList<>();
        for (OwnedTask owned : evidence.owned()) {
            if (SuspectPolicy.isToBlame(
                    withInterruption(owned), earlierDeaths(owned), wasAlone(owned), policy(owned.task()))) {
                moves.add(blame(owned));
            } else {
                others.add(owned);
            }
        }
        Duration gap = gapBetweenReturns(evidence.status().heartbeat(), others.size());
        for (int place = 0; place < others.size(); place++) {
            moves.add(sendBack(others.get(place), gap.multipliedBy(place)));
        }
        for (StoredTask bystander : evidence.related()) {
            TaskCounters cleared = CounterUpdates.cleared(bystander.counters(), culprits.keySet());
            if (cleared.evidence().size() < bystander.counters().evidence().size()) {
                moves.add(withClearedEvent(TransitionBuilder.of(bystander, cleared), bystander.counters())
                        .inPlace(SuspectPolicy.lane(cleared, policy(bystander))));
            }
        }
        return new DeathDecision(evidence, cause, moves, kinds(), culprits);
    }

    private Transition blame(OwnedTask owned) {
        TaskCounters counters = CounterUpdates.blamed(withInterruption(owned));
        counters.evidence()
                .forEach(interruption ->
                        culprits.putIfAbsent(interruption.epoch(), owned.task().id()));
        PoisonPolicy policy = policy(owned.task());
        String why = SuspectPolicy.diesOften(earlierDeaths(owned), policy)
                ? "%s interruptions in %s".formatted(earlierDeaths(owned) + 1, Units.time(StoredSchedule.RECENTLY))
                : counters.interruptions() + " interruptions in a row";
        return interrupted(owned, counters).quarantined(why, policy.interruptionCoolDown(), policy);
    }

    private Transition sendBack(OwnedTask owned, Duration turn) {
        TaskCounters charged = withInterruption(owned);
        TaskCounters counters = CounterUpdates.cleared(charged, culprits.keySet());
        TransitionBuilder builder = interrupted(owned, counters);
        if (counters.evidence().size() < charged.evidence().size()) {
            builder = withClearedEvent(builder, charged);
        }
        PoisonPolicy policy = policy(owned.task());
        if (SuspectPolicy.lane(counters, policy) == Lane.AHEAD
                && !SuspectPolicy.diesOften(earlierDeaths(owned) + 1, policy)) {
            return builder.waiting(Lane.AHEAD, turn, Reason.RETRY);
        }
        if (builder.runsAgain()) {
            builder.withEvent(TaskEvent.Type.SUSPECTED, "A suspect: its next run is alone.");
        }
        return builder.waiting(Lane.ALONE, Duration.ZERO, Reason.RETRY);
    }

    private TransitionBuilder interrupted(OwnedTask owned, TaskCounters counters) {
        String company = wasAlone(owned) ? ", which ran alone" : "";
        // An age ends at the last heartbeat.
        String when =
                owned.age().isZero() ? "within a heartbeat of starting" : "about " + Units.time(owned.age()) + " into";
        TransitionBuilder builder = TransitionBuilder.of(owned.task(), counters)
                .withEvent(TaskEvent.Type.INTERRUPTED, "Its worker died %s the run%s.".formatted(when, company));
        return evidence.atMostOnce().contains(owned.task().kind()) ? builder.endingUnknown() : builder;
    }

    private TransitionBuilder withClearedEvent(TransitionBuilder builder, TaskCounters before) {
        Long culprit = before.evidence().stream()
                .map(interruption -> culprits.get(interruption.epoch()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return builder.withEvent(
                TaskEvent.Type.CLEARED, "Cleared of the deaths that task %s explains.".formatted(culprit));
    }

    private Map<String, KindCounters> kinds() {
        Map<String, KindCounters> kinds = new TreeMap<>();
        if (!evidence.status().dead()) {
            Set<String> advancing = evidence.owned().stream()
                    .map(OwnedTask::task)
                    .filter(StoredTask::madeProgress)
                    .map(StoredTask::kind)
                    .collect(toSet());
            // An isolated task was claimed after any other of its kind, so it is the first that is met here.
            for (OwnedTask owned : evidence.owned()) {
                StoredTask task = owned.task();
                boolean isolated = task.kind().equals(evidence.isolating());
                KindCounters before = advancing.contains(task.kind())
                        ? KindCounters.CLEAN
                        : kind(task).counters();
                kinds.putIfAbsent(
                        task.kind(),
                        KindTrialPolicy.afterDeath(before, evidence.epoch(), isolated, task.lane() == Lane.BACKLOG));
            }
        }
        return kinds;
    }

    /** Ages are known only to a heartbeat, so that is the gap which makes them differ. */
    static Duration gapBetweenReturns(Duration heartbeat, int tasks) {
        return heartbeat.multipliedBy(RETURN_WINDOW_HEARTBEATS).dividedBy(Math.max(RETURN_WINDOW_HEARTBEATS, tasks));
    }

    private TaskCounters withInterruption(OwnedTask owned) {
        Interruption interruption = new Interruption(
                evidence.epoch(),
                owned.age(),
                wasAlone(owned),
                ownThreadFailed.contains(owned.task().id()),
                false);
        return CounterUpdates.interrupted(CounterUpdates.of(owned.task()), interruption);
    }

    private static int earlierDeaths(OwnedTask owned) {
        return owned.task().madeProgress() ? 0 : owned.task().recentDeaths();
    }

    /** A claim whose reply was lost can leave a second task with the worker, and then neither is proven guilty. */
    private boolean wasAlone(OwnedTask owned) {
        return owned.alone() && evidence.owned().size() == 1;
    }

    private PoisonPolicy policy(StoredTask task) {
        return kind(task).poison();
    }

    /** A waiting task may have been replaced by one of a kind that no worker has stored yet. */
    private DeathEvidence.Kind kind(StoredTask task) {
        return evidence.kinds()
                .getOrDefault(task.kind(), new DeathEvidence.Kind(PoisonPolicy.defaults(), KindCounters.CLEAN));
    }
}
