package dev.cordon.testkit.simulation;

import static java.time.Duration.ofSeconds;

import dev.cordon.Death;
import dev.cordon.testkit.simulation.Facts.Life;
import dev.cordon.testkit.simulation.Facts.Turn;
import java.time.Duration;

/** A dead worker changes nothing and is told to stop, and only a worker that was struck is taken for dead. */
final class OneOwner extends Checker {
    OneOwner(Facts facts) {
        super(facts, "One owner");
    }

    @Override
    void changed(Change change) {
        Life caller = change.caller();
        if (caller != null && change.isUpdate()) {
            require(!caller.isGone(), "%s was changed by %s, which is dead.", change.task(), caller);
            require(
                    change.before().worker().orElse(caller.toString()).equals(caller.toString()),
                    "%s was changed by %s, which does not hold it.",
                    change.task(),
                    caller);
        }
    }

    @Override
    void starting(Turn run) {
        for (Turn other : run.task.runs) {
            require(
                    !other.isUnderWay() || other.worker.isGone() || run.worker.isGone(),
                    "%s starts on %s while it runs on %s.",
                    run.task,
                    run.worker,
                    other.worker);
        }
    }

    @Override
    void finishing(Turn run) {
        Duration heardAt = run.worker.heardOfDeathAt;
        require(
                heardAt == null
                        || facts.since(heardAt).compareTo(ofSeconds(1)) < 0
                        || facts.since(run.worker.machine.thawedAt).compareTo(ofSeconds(1)) < 0,
                "%s was not told to stop, though %s knows that it is dead.",
                run.task,
                run.worker);
    }

    @Override
    void died(Life worker) {
        Machine machine = worker.machine;
        Duration silence = Duration.between(worker.death.lastHeartbeat(), worker.death.noticedAt());
        require(
                machine.process.isDead()
                        || machine.stopping
                        || machine.callsHeld > 0
                        || worker.death.cause() == Death.Cause.OUT_OF_MEMORY
                        || (machine.disturbedUntil != null
                                && facts.since(machine.disturbedUntil).compareTo(silence) <= 0),
                "%s was declared dead, and nothing was wrong with it.",
                worker);
    }
}
