package dev.cordon.policy;

import static java.util.stream.Collectors.toSet;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindStanding;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Scene.Held;
import dev.cordon.spi.ScheduleEntry;
import dev.cordon.spi.Standing;
import dev.cordon.spi.Standing.Strike;
import dev.cordon.spi.Verdict;
import dev.cordon.text.Units;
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
public final class Inquest {
    /** All of a dead worker's tasks are due again within this many of its heartbeats. */
    private static final int RETURN_WINDOW_HEARTBEATS = 30;

    private final Scene scene;
    private final Set<Long> accused;
    private final Map<Long, Long> culprits = new TreeMap<>();

    private Inquest(Scene scene, Set<Long> accused) {
        this.scene = scene;
        this.accused = accused;
    }

    /** Judges a death. The accused are the tasks whose own threads ran out of memory or called exit. */
    public static Verdict of(Scene scene, Death.Cause cause, Set<Long> accused) {
        return new Inquest(scene, accused).verdict(cause);
    }

    private Verdict verdict(Death.Cause cause) {
        List<Move> moves = new ArrayList<>();
        List<Held> others = new ArrayList<>();
        for (Held held : scene.held()) {
            if (Suspects.isGuilty(charged(held), earlierDeaths(held), wasAlone(held), policy(held.task()))) {
                moves.add(convict(held));
            } else {
                others.add(held);
            }
        }
        Duration gap = gapBetweenReturns(scene.pulse().heartbeat(), others.size());
        for (int place = 0; place < others.size(); place++) {
            moves.add(sendBack(others.get(place), gap.multipliedBy(place)));
        }
        for (Entry bystander : scene.bystanders()) {
            Standing cleared = Standings.cleared(bystander.standing(), culprits.keySet());
            if (cleared.strikes().size() < bystander.standing().strikes().size()) {
                moves.add(noteClearing(Moves.of(bystander, cleared), bystander.standing())
                        .unmoved(Suspects.lane(cleared, policy(bystander))));
            }
        }
        return new Verdict(scene, cause, moves, kinds(), culprits);
    }

    private Move convict(Held held) {
        Standing standing = Standings.convicted(charged(held));
        standing.strikes()
                .forEach(
                        strike -> culprits.putIfAbsent(strike.era(), held.task().id()));
        PoisonPolicy policy = policy(held.task());
        String why = Suspects.isHabitual(earlierDeaths(held), policy)
                ? "%s interruptions in %s".formatted(earlierDeaths(held) + 1, Units.time(ScheduleEntry.RECENTLY))
                : standing.interruptions() + " interruptions in a row";
        return noteInterruption(held, standing).quarantined(why, policy.interruptionCoolDown(), policy);
    }

    private Move sendBack(Held held, Duration turn) {
        Standing charged = charged(held);
        Standing standing = Standings.cleared(charged, culprits.keySet());
        Moves move = noteInterruption(held, standing);
        if (standing.strikes().size() < charged.strikes().size()) {
            move = noteClearing(move, charged);
        }
        PoisonPolicy policy = policy(held.task());
        if (Suspects.lane(standing, policy) == Lane.AHEAD && !Suspects.isHabitual(earlierDeaths(held) + 1, policy)) {
            return move.waiting(Lane.AHEAD, turn, Reason.RETRY);
        }
        if (move.goesOn()) {
            move.noting(TaskEvent.Type.SUSPECTED, "A suspect: its next run is alone.");
        }
        return move.waiting(Lane.ALONE, Duration.ZERO, Reason.RETRY);
    }

    private Moves noteInterruption(Held held, Standing standing) {
        String company = wasAlone(held) ? ", which ran alone" : "";
        // An age ends at the last heartbeat.
        String when =
                held.age().isZero() ? "within a heartbeat of starting" : "about " + Units.time(held.age()) + " into";
        Moves move = Moves.of(held.task(), standing)
                .noting(TaskEvent.Type.INTERRUPTED, "Its worker died %s the run%s.".formatted(when, company));
        return scene.atMostOnce().contains(held.task().kind()) ? move.endingUnknown() : move;
    }

    private Moves noteClearing(Moves move, Standing before) {
        Long culprit = before.strikes().stream()
                .map(strike -> culprits.get(strike.era()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return move.noting(TaskEvent.Type.CLEARED, "Cleared of the deaths that task %s explains.".formatted(culprit));
    }

    private Map<String, KindStanding> kinds() {
        Map<String, KindStanding> kinds = new TreeMap<>();
        if (!scene.pulse().dead()) {
            Set<String> advancing = scene.held().stream()
                    .map(Held::task)
                    .filter(Entry::advanced)
                    .map(Entry::kind)
                    .collect(toSet());
            // An isolated task was claimed after any other of its kind, so it is the first that is met here.
            for (Held held : scene.held()) {
                Entry task = held.task();
                boolean isolated = task.kind().equals(scene.isolating());
                KindStanding before = advancing.contains(task.kind())
                        ? KindStanding.CLEAN
                        : kind(task).standing();
                kinds.putIfAbsent(
                        task.kind(), Trials.afterDeath(before, scene.era(), isolated, task.lane() == Lane.BACKLOG));
            }
        }
        return kinds;
    }

    /** Ages are known only to a heartbeat, so that is the gap which makes them differ. */
    static Duration gapBetweenReturns(Duration heartbeat, int tasks) {
        return heartbeat.multipliedBy(RETURN_WINDOW_HEARTBEATS).dividedBy(Math.max(RETURN_WINDOW_HEARTBEATS, tasks));
    }

    private Standing charged(Held held) {
        Strike strike = new Strike(
                scene.era(),
                held.age(),
                wasAlone(held),
                accused.contains(held.task().id()),
                false);
        return Standings.interrupted(Standings.of(held.task()), strike);
    }

    private static int earlierDeaths(Held held) {
        return held.task().advanced() ? 0 : held.task().recentDeaths();
    }

    /** A claim whose reply was lost can leave a second task with the worker, and then neither is proven guilty. */
    private boolean wasAlone(Held held) {
        return held.alone() && scene.held().size() == 1;
    }

    private PoisonPolicy policy(Entry task) {
        return kind(task).poison();
    }

    /** A waiting task may have been replaced by one of a kind that no worker has stored yet. */
    private Scene.Kind kind(Entry task) {
        return scene.kinds().getOrDefault(task.kind(), new Scene.Kind(PoisonPolicy.defaults(), KindStanding.CLEAN));
    }
}
