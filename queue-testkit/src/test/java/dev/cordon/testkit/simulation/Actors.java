package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.PermanentFailure;
import dev.cordon.Snooze;
import dev.cordon.StoreException;
import dev.cordon.testkit.simulation.Facts.Turn;
import dev.cordon.testkit.stage.Director;
import dev.cordon.testkit.stage.StageProcess;
import dev.cordon.worker.SteppedRun;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Plays each run as its job's nature says. */
final class Actors implements Director {
    private static final Duration BETWEEN_CHECKPOINTS = ofMinutes(11);

    private final Facts facts;
    private final Dice dice;
    private final Inspector inspector;
    private final Supervisors supervisors;
    private final Map<SteppedRun, Turn> turns = new HashMap<>();

    Actors(Facts facts, Dice dice, Inspector inspector, Supervisors supervisors) {
        this.facts = facts;
        this.dice = dice;
        this.inspector = inspector;
        this.supervisors = supervisors;
    }

    @Override
    public void started(StageProcess process, SteppedRun run) {
        Machine machine = facts.machines.get((int) process.pid() - 1);
        Facts.Subject task = facts.tasks.get(run.run().taskId());
        Machine.Grant grant = machine.grants.get(task.id);
        Turn turn = new Turn(task, grant.worker(), facts.now(), grant.suspect());
        facts.log("%s starts on %s", task, turn.worker);
        inspector.tell(checker -> checker.starting(turn));
        machine.underWay().forEach(other -> other.hadCompany = turn.hadCompany = true);
        machine.runs.add(turn);
        task.runs.add(turn);
        turns.put(run, turn);

        if (task.job.nature() == Job.Nature.CHECKPOINTING) {
            checkpointLater(run, turn);
        }
        if (task.job.nature() != Job.Nature.HANGING || run.run().attempt() > 1) {
            process.after(task.job.duration(), () -> act(run, turn));
        }
    }

    /** Some handlers are slow to stop, and some answer by returning as if they were done. */
    @Override
    public void interrupted(StageProcess process, SteppedRun run) {
        Turn turn = turns.get(run);
        turn.stopped = true;
        facts.log("%s is told to stop on %s", turn.task, turn.worker);
        process.after(
                dice.oneIn(10) ? dice.upTo(ofSeconds(45)) : dice.upTo(ofMillis(50)),
                () -> end(run, turn, dice.oneIn(2) ? null : new InterruptedException()));
    }

    private void checkpointLater(SteppedRun run, Turn turn) {
        turn.worker.machine.process.after(BETWEEN_CHECKPOINTS, () -> {
            if (!turn.over) {
                try {
                    run.run().checkpoint(facts.now().toMillis());
                    checkpointLater(run, turn);
                } catch (StoreException | CancellationException e) {
                    end(run, turn, e);
                }
            }
        });
    }

    private void act(SteppedRun run, Turn turn) {
        if (turn.over || turn.stopped) {
            return;
        }
        inspector.tell(checker -> checker.finishing(turn));
        Machine machine = turn.worker.machine;
        switch (turn.task.job.nature()) {
            case HEALTHY, CHECKPOINTING, HANGING -> end(run, turn, null);
            case FLAKY -> end(run, turn, run.run().attempt() > 2 ? null : new IOException());
            case HOPELESS -> end(run, turn, new IOException());
            case REFUSED -> end(run, turn, new PermanentFailure("refused"));
            case SNOOZING -> end(run, turn, turn.task.runs.size() > 1 ? null : new Snooze(dice.upTo(ofMinutes(1))));
            case KILLER -> {
                facts.log("%s kills %s", turn.task, machine);
                supervisors.kill(machine);
            }
            case GLUTTON -> {
                machine.disturb(facts.now());
                end(run, turn, new OutOfMemoryError());
            }
        }
    }

    private void end(SteppedRun run, Turn turn, Throwable thrown) {
        if (turn.over) {
            return;
        }
        turn.over = true;
        turn.succeeded = thrown == null && !run.isStopping();
        turn.failed = thrown != null && !(thrown instanceof Snooze || thrown instanceof OutOfMemoryError);
        facts.log(
                "%s ends on %s: %s",
                turn.task,
                turn.worker,
                thrown == null ? "returns" : thrown.getClass().getSimpleName());
        if (thrown == null) {
            run.handle();
        } else {
            run.fail(thrown);
        }
    }
}
