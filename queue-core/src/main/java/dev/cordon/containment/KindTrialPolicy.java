package dev.cordon.containment;

import static java.util.stream.Collectors.groupingBy;

import dev.cordon.Death;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.Lane;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Decides when a kind is put on trial or held. Without this, a bad deploy would cause three deaths for each task. */
public final class KindTrialPolicy {
    /** So many deaths put a kind on trial, and so many more, of tasks that were never interrupted, hold it. */
    private static final int DEATHS = 3;
    /** For a kind whose tasks have all been interrupted. It is more deaths than a few separate culprits cause. */
    private static final int DEATHS_BEFORE_HOLD = 20;

    private static final Duration FIRST_HOLD = Duration.ofMinutes(1);
    private static final Duration LONGEST_HOLD = Duration.ofHours(6);
    private static final int HOLD_GROWTH = 4;

    private KindTrialPolicy() {}

    /**
     * One of the runs of a dead worker.
     *
     * @param fresh whether its task had never been interrupted
     */
    private record CutRun(Death.HeldTask task, boolean fresh, boolean progress) {}

    /** The counters of the kinds that a worker was running when it died. A task that was blamed before says nothing new about its kind. */
    static Map<String, KindCounters> afterDeath(DeathEvidence evidence) {
        Stream<CutRun> owned = evidence.owned().stream()
                .filter(run -> !run.task().counters().blamed())
                .map(run -> new CutRun(
                        run.held(),
                        run.task().lane() == Lane.BACKLOG,
                        run.task().madeProgress()));
        Stream<CutRun> completed =
                evidence.completed().stream().map(run -> new CutRun(run.task(), run.lane() == Lane.BACKLOG, false));
        Map<String, KindCounters> kinds = new TreeMap<>();
        Stream.concat(owned, completed)
                .collect(groupingBy(run -> run.task().kind()))
                .forEach((kind, runs) -> kinds.put(kind, afterDeath(kind, runs, evidence)));
        return kinds;
    }

    private static KindCounters afterDeath(String name, List<CutRun> runs, DeathEvidence evidence) {
        KindCounters kind = evidence.kind(name).counters();
        long epoch = evidence.epoch();
        int deaths = epoch == kind.lastEpoch() ? kind.deaths() : CounterUpdates.increment(kind.deaths());
        if (kind.onTrial() && name.equals(evidence.isolating())) {
            return afterProbe(kind, deaths, runs.get(0).fresh(), epoch);
        }
        int budget = runs.stream().anyMatch(CutRun::progress) ? DEATHS + SuspectPolicy.EXTRA_WITH_PROGRESS : DEATHS;
        Duration length = runs.stream()
                .map(run -> run.task().age())
                .reduce(Duration.ZERO, Durations::longer)
                .plus(evidence.status().heartbeat());
        // The latest past deaths may be the kind's own, if their tasks have ended.
        Chance chance = Chance.of(evidence.pastDeaths().stream().skip(Math.max(0, deaths - 1)));
        boolean onTrial = kind.onTrial() || (deaths >= budget && !chance.explains(deaths, length));
        return new KindCounters(deaths, kind.freshDeaths(), kind.holds(), onTrial, kind.heldFor(), epoch);
    }

    /** No other run can have made a run stuck, so its kind is held without a trial. */
    public static KindCounters afterStuckRun(KindCounters kind, boolean fresh) {
        int deaths = CounterUpdates.increment(kind.deaths());
        // Known culprits must not keep the kind's other tasks from being tried, nor may runs from before a hold extend
        // it.
        return fresh && deaths > DEATHS && kind.heldFor().isZero()
                ? afterProbe(kind, deaths, true, kind.lastEpoch())
                : new KindCounters(
                        deaths, kind.freshDeaths(), kind.holds(), kind.onTrial(), kind.heldFor(), kind.lastEpoch());
    }

    /**
     * The same, for a sandbox that crashed or could not start. That costs little, and a burst of bad inputs must not keep the tasks
     * behind it waiting for long. So holds do not grow, and several tasks are tried between them.
     */
    public static KindCounters afterSandboxFault(KindCounters kind, boolean fresh) {
        KindCounters next = afterStuckRun(kind, fresh);
        return next.holds() > kind.holds()
                ? new KindCounters(next.deaths(), 0, next.holds(), next.onTrial(), FIRST_HOLD, next.lastEpoch())
                : next;
    }

    /** For a death that no other kind can have caused. */
    private static KindCounters afterProbe(KindCounters kind, int deaths, boolean fresh, long epoch) {
        int freshDeaths = fresh ? CounterUpdates.increment(kind.freshDeaths()) : kind.freshDeaths();
        if (freshDeaths < DEATHS && deaths < DEATHS_BEFORE_HOLD) {
            return new KindCounters(deaths, freshDeaths, kind.holds(), kind.onTrial(), Duration.ZERO, epoch);
        }
        long heldMillis =
                Math.min(LONGEST_HOLD.toMillis(), (long) (FIRST_HOLD.toMillis() * Math.pow(HOLD_GROWTH, kind.holds())));
        return new KindCounters(
                deaths,
                freshDeaths,
                CounterUpdates.increment(kind.holds()),
                kind.onTrial(),
                Duration.ofMillis(heldMillis),
                epoch);
    }
}
