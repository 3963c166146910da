package dev.cordon.containment;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Decides what happens to the tasks and kinds of a worker that died.
 *
 * <p>A death interrupts every task that the worker owned, so a plain counter would also quarantine the healthy ones.
 * After one interruption the tasks become due one by one, which separates the culprit from the others. When one more
 * would be too many, a task is a suspect and runs alone, and only a death during that run quarantines it. The deaths
 * that it explains are then removed from every other task's count.
 */
public final class DeathPolicy {
    /** All of a dead worker's tasks are due again within this many of its heartbeats. */
    private static final int RETURN_WINDOW_HEARTBEATS = 30;

    private final DeathEvidence evidence;
    private final Set<Long> ownThreadFailed;
    private final Map<Long, Long> culprits = new TreeMap<>();

    private DeathPolicy(DeathEvidence evidence, Set<Long> ownThreadFailed) {
        this.evidence = evidence;
        this.ownThreadFailed = ownThreadFailed;
    }

    /** Decides on a death. {@code ownThreadFailed} lists the tasks whose own threads ran out of memory or called exit. */
    public static DeathDecision decide(DeathEvidence evidence, Death.Cause cause, Set<Long> ownThreadFailed) {
        return new DeathPolicy(evidence, ownThreadFailed).decision(cause);
    }

    private DeathDecision decision(Death.Cause cause) {
        List<Transition> transitions = new ArrayList<>();
        List<OwnedTask> others = new ArrayList<>();
        for (OwnedTask owned : evidence.owned()) {
            if (SuspectPolicy.isToBlame(
                    owned.task(), withInterruption(owned), wasAlone(owned), policy(owned.task()), evidence)) {
                transitions.add(blame(owned));
            } else if (returnsAtOnce(owned)) {
                transitions.add(requeue(owned, Duration.ZERO));
            } else {
                others.add(owned);
            }
        }
        Duration gap = gapBetweenReturns(evidence.status().heartbeat(), others.size());
        for (int index = 0; index < others.size(); index++) {
            transitions.add(requeue(others.get(index), gap.multipliedBy(index)));
        }
        evidence.related().forEach(task -> reconsider(task).ifPresent(transitions::add));
        Map<String, KindCounters> kinds = evidence.status().dead() ? Map.of() : KindTrialPolicy.afterDeath(evidence);
        return new DeathDecision(evidence, cause, transitions, kinds, culprits);
    }

    /**
     * A delay would let the backlog take a task's slot, which costs much where runs are long. It would not separate such a run from the
     * others either, and is not needed to give it an age of its own. Two ages may each be off by a heartbeat.
     */
    private boolean returnsAtOnce(OwnedTask task) {
        Duration heartbeat = evidence.status().heartbeat();
        return task.age().compareTo(returnWindow(heartbeat)) > 0
                && evidence.owned().stream()
                                .filter(other ->
                                        other.age().minus(task.age()).abs().compareTo(heartbeat.multipliedBy(2)) <= 0)
                                .count()
                        == 1;
    }

    /** A task of another death may be cleared by this one's culprit, or by the sign that workers die anyway. */
    private Optional<Transition> reconsider(StoredTask task) {
        TaskCounters cleared = CounterUpdates.cleared(task.counters(), culprits.keySet());
        Lane lane = task.lane() == Lane.ALONE ? SuspectPolicy.lane(cleared, policy(task), evidence) : Lane.AHEAD;
        TransitionBuilder builder = TransitionBuilder.of(task, cleared);
        if (cleared.evidence().size() < task.counters().evidence().size()) {
            return Optional.of(withClearedEvent(builder, task.counters()).inPlace(lane));
        }
        return task.lane() == Lane.ALONE
                        && lane == Lane.AHEAD
                        && task.state() == TaskState.READY
                        && !cleared.deaths().isEmpty()
                ? Optional.of(builder.withEvent(
                                TaskEvent.Type.CLEARED, "No longer a suspect, since workers die this often anyway.")
                        .inPlace(lane))
                : Optional.empty();
    }

    private Transition blame(OwnedTask owned) {
        TaskCounters counters = CounterUpdates.blamed(withInterruption(owned));
        counters.deaths()
                .forEach(interruption ->
                        culprits.putIfAbsent(interruption.epoch(), owned.task().id()));
        PoisonPolicy policy = policy(owned.task());
        String reason = SuspectPolicy.runsAloneForSchedule(owned.task())
                ? "too many deaths during its ticks in " + Units.time(StoredSchedule.DEATH_WINDOW)
                : counters.interruptions() + " interruptions in a row";
        return interrupted(owned, counters).quarantined(reason, Lane.ALONE, policy.interruptionCoolDown(), policy);
    }

    private Transition requeue(OwnedTask owned, Duration delay) {
        TaskCounters withThisDeath = withInterruption(owned);
        TaskCounters counters = CounterUpdates.cleared(withThisDeath, culprits.keySet());
        TransitionBuilder builder = interrupted(owned, counters);
        if (counters.evidence().size() < withThisDeath.evidence().size()) {
            builder = withClearedEvent(builder, withThisDeath);
        }
        if (SuspectPolicy.lane(counters, policy(owned.task()), evidence) == Lane.AHEAD) {
            return builder.waiting(Lane.AHEAD, delay, Reason.RETRY);
        }
        if (builder.runsAgain()) {
            builder.withEvent(TaskEvent.Type.SUSPECTED, "A suspect: its next run is alone.");
        }
        return builder.waiting(Lane.ALONE, Duration.ZERO, Reason.RETRY);
    }

    private TransitionBuilder interrupted(OwnedTask owned, TaskCounters counters) {
        String alone = wasAlone(owned) ? ", which ran alone" : "";
        // An age ends at the last heartbeat.
        String when =
                owned.age().isZero() ? "within a heartbeat of starting" : "about " + Units.time(owned.age()) + " into";
        TransitionBuilder builder = TransitionBuilder.of(owned.task(), counters)
                .withEvent(
                        TaskEvent.Type.INTERRUPTED,
                        "Its worker died %s the run%s%s."
                                .formatted(
                                        when,
                                        TransitionBuilder.inStep(
                                                owned.task().work().step()),
                                        alone));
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

    static Duration returnWindow(Duration heartbeat) {
        return heartbeat.multipliedBy(RETURN_WINDOW_HEARTBEATS);
    }

    /** The ages of runs are known only to within a heartbeat, so a gap of one heartbeat makes them differ. */
    static Duration gapBetweenReturns(Duration heartbeat, int tasks) {
        return returnWindow(heartbeat).dividedBy(Math.max(RETURN_WINDOW_HEARTBEATS, tasks));
    }

    private TaskCounters withInterruption(OwnedTask owned) {
        StoredTask task = owned.task();
        return CounterUpdates.interrupted(
                task.counters(),
                new Interruption(
                        evidence.epoch(),
                        owned.age(),
                        wasAlone(owned),
                        ownThreadFailed.contains(task.id()),
                        task.madeProgress(),
                        false));
    }

    /** A claim whose reply was lost can leave the worker owning a second task, and then neither counts as alone. */
    private boolean wasAlone(OwnedTask owned) {
        return owned.alone()
                && evidence.owned().size() == 1
                && evidence.completed().isEmpty();
    }

    private PoisonPolicy policy(StoredTask task) {
        return evidence.kind(task.kind()).poison();
    }
}
