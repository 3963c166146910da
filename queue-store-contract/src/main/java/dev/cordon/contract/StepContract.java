package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.JacksonCodec;
import dev.cordon.NoResultException;
import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.Snooze;
import dev.cordon.StepStatus;
import dev.cordon.Steps;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TypeOf;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.Transition;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Steps, results and the counts of batches. */
abstract class StepContract extends ContractBase {
    private static final TypeOf<List<Integer>> NUMBERS = new TypeOf<>() {};
    private static final ResultKind<String, List<Integer>> LENGTHS = JOB.returning(NUMBERS);

    @Test
    void aLaterRunReadsFinishedStepsBackAndRepeatsOnlyTheOneThatFailed() throws Exception {
        realWorker()
                .handle(LENGTHS, (text, run) -> {
                    List<Integer> lengths = run.step(
                            "measure", NUMBERS, () -> List.of(note("measure").length(), text.length()));
                    run.step("send", () -> {
                        note("send");
                        if (run.attempt() < 3) {
                            throw new IOException("Refused");
                        }
                    });
                    return lengths;
                })
                .start();
        long id = enqueue(LENGTHS.task("abc"));

        awaitState(id, TaskState.SUCCEEDED);

        assertThat(done).containsExactly("measure", "send", "send", "send");
        assertThat(steps(id)).containsExactly("measure DONE", "send DONE");
        assertThat(queue.result(id, LENGTHS)).contains(List.of(7, 3));
        assertThat(queue.awaitResult(id, LENGTHS, HOUR)).containsExactly(7, 3);
        assertThat(queue.stepValue(id, "measure", NUMBERS)).contains(List.of(7, 3));
        assertThat(queue.payload(id, JOB)).contains("abc");
    }

    @Test
    void aRetryFromAStepForgetsThatStepAndTheLaterOnes() {
        start((text, run) -> {
            for (String step : List.of("a", "b", "c")) {
                run.step(step, String.class, () -> note(step));
            }
            run.step("d", () -> {
                if (run.attempt() == 1) {
                    throw new PermanentFailure("No");
                }
            });
        });
        long id = enqueue(JOB.task(""));
        awaitState(id, TaskState.FAILED);
        assertThat(steps(id)).containsExactly("a DONE", "b DONE", "c DONE", "d FAILED");

        assertThat(queue.tasks().retryFrom("unknown").count()).isZero();
        assertThat(queue.tasks().retryFrom("b").count()).isEqualTo(1);

        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("a", "b", "c", "b", "c");
    }

    @Test
    void eachStepHasItsOwnBudgetOfFailures() {
        TaskKind<String> strict =
                JOB.poison(PoisonPolicy.defaults().quarantineAfterFailures(2).failureCoolDown(HOUR));
        realWorker()
                .handle(strict, (text, run) -> {
                    for (int step = 1; step <= 5; step++) {
                        boolean fails = step == run.attempt() || step == 5;
                        run.step("step " + step, () -> {
                            if (fails) {
                                throw new IOException("Refused");
                            }
                        });
                    }
                })
                .start();
        long id = enqueue(strict.task(""));

        assertThat(awaitState(id, TaskState.QUARANTINED).attempts()).isEqualTo(6);
        assertThat(queue.history(id))
                .last()
                .extracting(TaskEvent::message)
                .isEqualTo("Quarantined for 1 h after 2 failures in step \"step 5\".");
    }

    @Test
    void aDeathNamesTheStepThatWasRunningAndAFinishedStepIsProgress() {
        long id = enqueue(MAIL.task(""));
        ManualWorker worker = worker();
        worker.claim(MAIL, id);
        HandlerStore writes = worker.session.handlers();
        writes.saveStep(
                worker.id,
                worker.run(id),
                new NewStep("fetch", 1, StepStatus.State.DONE, Duration.ZERO, null, Map.of()),
                null);
        writes.noteStep(
                worker.id,
                worker.run(id),
                new NewStep("parse", 2, StepStatus.State.RUNNING, Duration.ZERO, null, Map.of()));
        assertThat(steps(id)).containsExactly("fetch DONE", "parse RUNNING");

        Transition death = worker.die().orElseThrow().transitions().get(0);

        assertThat(death.task().madeProgress()).isTrue();
        assertThat(queue.history(id).get(0).message()).endsWith("the run in step \"parse\".");
        assertThat(steps(id)).containsExactly("fetch DONE", "parse INTERRUPTED");
        assertThat(writes.saveStep(
                        worker.id,
                        worker.run(id),
                        new NewStep("parse", 2, StepStatus.State.DONE, Duration.ZERO, null, Map.of()),
                        null))
                .isFalse();
        assertThat(writes.await(
                        worker.id, worker.run(id), new NewWait("nap", 3, StepStatus.Type.SLEEP, HOUR, List.of(), null)))
                .isEmpty();
        assertThat(writes.startChildren(worker.id, worker.run(id), "pages", 3, List.of()))
                .isFalse();
        assertThat(steps(id)).containsExactly("fetch DONE", "parse INTERRUPTED");
    }

    @Test
    void whatExceedsALimitFailsForGoodAndNamesTheLimit() {
        String large = "x".repeat(Run.MAX_VALUE_BYTES - 10);
        start((text, run) -> {
            for (int i = 0; i <= Steps.MAX_STEPS; i++) {
                run.step(
                        "step " + i,
                        String.class,
                        () -> text.equals("value") ? large + large : text.equals("total") ? large : "");
            }
        });

        assertThat(Stream.of("value", "total", "steps")
                        .map(text -> awaitState(enqueue(JOB.task(text)), TaskState.FAILED)
                                .lastError()
                                .orElseThrow()))
                .satisfiesExactly(
                        error -> assertThat(error).contains("The value of step \"step 0\" is", "1 MiB"),
                        error -> assertThat(error).contains("At step \"step 8\"", "8 MiB"),
                        error -> assertThat(error).contains("\"step 1000\" is over the limit of 1000"));
    }

    @Test
    void aNameCannotBeUsedTwiceUnlessItsWorkThrew() {
        start((text, run) -> {
            assertThatThrownBy(() -> run.step("a", () -> {
                        throw new IOException();
                    }))
                    .isInstanceOf(IOException.class);
            run.step("a", () -> note("a"));
            assertThatThrownBy(() -> run.step("a", () -> note("again"))).hasMessageContaining("\"a\" is used twice");
        });

        assertThat(awaitState(enqueue(JOB.task("")), TaskState.SUCCEEDED).attempts())
                .isEqualTo(1);
        assertThat(done).containsExactly("a");
    }

    @Test
    void aCallerIsToldWhyAResultWillNotCome() {
        realWorker()
                .handle(LENGTHS, (text, run) -> {
                    throw new PermanentFailure("Unreadable");
                })
                .start();
        long failed = enqueue(LENGTHS.task(""));
        long later = enqueue(LENGTHS.task("").delayedBy(HOUR));

        assertThatThrownBy(() -> queue.awaitResult(failed, LENGTHS, HOUR))
                .isInstanceOf(NoResultException.class)
                .hasMessageContaining("Unreadable");
        assertThatThrownBy(() -> queue.awaitResult(later, LENGTHS, MOMENT)).isInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> queue.awaitResult(later + 100, LENGTHS, HOUR)).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> queue.result(later, MAIL.returning(NUMBERS)))
                .hasMessageContaining("is of kind \"job\"");
        queue.tasks().withId(later).cancel();
        assertThatThrownBy(() -> queue.awaitResult(later, LENGTHS, HOUR)).hasMessageContaining("was cancelled");
    }

    @Test
    void aBatchSumsEachCountOnceHoweverOftenItsTasksRun() {
        start((text, run) -> {
            run.step("first", () -> run.count("rows", 10));
            if (run.lastCheckpoint(String.class).isEmpty()) {
                run.count("rows", 100);
                run.checkpoint("saved");
            }
            run.count("rows", 1);
            run.count("files", 1);
            if (run.attempt() < 3) {
                throw new IOException("Refused");
            }
        });
        queue.enqueueBatch(Batch.named("import"), List.of(JOB.task("a"), JOB.task("b")));

        waitUntil(() -> batch().state() == BatchStatus.State.SUCCEEDED);

        assertThat(batch().counts()).isEqualTo(Map.of("rows", 222L, "files", 2L));
    }

    @Test
    void retryingAFailedTaskReopensItsBatchWhichEndsAgainWithAFollowUp() {
        realWorker()
                .handle(JOB, (text, run) -> {
                    if (text.equals("bad") && run.attempt() == 1) {
                        throw new PermanentFailure("Bad row");
                    }
                })
                .handle(
                        MAIL,
                        (text, run) ->
                                note(text + " " + run.batch().orElseThrow().state()))
                .start();
        queue.enqueueBatch(Batch.named("import").then(MAIL.task("report")), List.of(JOB.task("good"), JOB.task("bad")));
        waitUntil(
                () -> queue.tasks().ofKind("mail").inState(TaskState.SUCCEEDED).count() == 1);
        assertThat(batch().exitCode()).isEqualTo(65);

        queue.tasks().retry();

        waitUntil(() -> done.size() == 2);
        assertThat(done).containsExactly("report FAILED", "report SUCCEEDED");
        assertThat(batch().succeeded()).isEqualTo(2);
        assertThat(batch().exitCode()).isZero();
    }

    @Test
    void snoozesAreCountedAndListedEverMoreRarely() {
        start((text, run) -> {
            note("run");
            throw new Snooze(done.size() < 5 ? Duration.ZERO : HOUR);
        });
        long id = enqueue(JOB.task(""));

        waitUntil(() -> status(id).snoozes() == 5);

        assertThat(status(id).attempts()).isZero();
        assertThat(queue.history(id))
                .extracting(event -> event.message().replaceAll(".* ", ""))
                .containsExactly("1.", "2.", "4.");

        queue.tasks().retry();
        waitUntil(() -> status(id).snoozes() == 6);
    }

    @Test
    void aTickThatHasFinishedAStepKeepsItsPayloadAndTheNextTickGetsTheNewOne() {
        start((text, run) -> {
            run.step("charge", () -> {
                note("charge " + text);
            });
            run.await(GO, HOUR);
            note("ship " + text);
        });
        long tick = waitingTick();

        queue.schedule("s", Schedule.every(HOUR), JOB.task("new"));
        assertThat(steps(tick)).containsExactly("charge DONE", "go WAITING");
        queue.signal(tick, GO, "");
        awaitState(tick, TaskState.SUCCEEDED);
        queue.schedules().trigger("s");

        waitUntil(() -> done.size() == 3);
        assertThat(done).containsExactly("charge old", "ship old", "charge new");
    }

    @Test
    void aTickThatHasFinishedNoStepGetsTheNewPayload() {
        start((text, run) -> {
            if (text.equals("old")) {
                run.await(GO, HOUR);
            }
            note(text);
        });
        long tick = waitingTick();

        queue.schedule("s", Schedule.every(HOUR), JOB.task("new"));

        awaitState(tick, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("new");
    }

    @Test
    void aWaitThatBeginsAgainIsNotProgressOfItsRun() {
        ManualWorker worker = worker();
        HandlerStore handlers = worker.session.handlers();
        long parent = worker.claim(MAIL, enqueue(MAIL.task("parent")));
        NewTask part = new Encoder(new JacksonCodec()).task(FETCH.task("child"));
        handlers.startChildren(worker.id, worker.run(parent), "parts", 1, List.of(part));
        worker.failForGood(worker.claimOnly(FETCH, 1).get(0).id(), FETCH);
        worker.handBack(parent);
        advanceClock(MOMENT);
        worker.claim(MAIL, parent);
        NewWait all = new NewWait("all", 2, StepStatus.Type.ALL_CHILDREN, null, List.of(), "parts");

        assertThat(handlers.await(worker.id, worker.run(parent), all)
                        .orElseThrow()
                        .done())
                .isTrue();
        queue.tasks().ofKind("fetch").retry();
        assertThat(handlers.await(worker.id, worker.run(parent), all)
                        .orElseThrow()
                        .done())
                .isFalse();

        assertThat(worker.handBack(parent).get(0).task().madeProgress()).isFalse();
    }

    private long waitingTick() {
        queue.schedule("s", Schedule.every(HOUR), JOB.task("old"));
        waitUntil(() -> queue.tasks().count() == 1);
        long tick = queue.tasks().list(1).get(0).id();
        awaitWaiting(tick, GO.name());
        return tick;
    }

    private BatchStatus batch() {
        return queue.batches().find("import").orElseThrow();
    }

    @Test
    void whatAStepCountedIsTakenBackIfItThrowsOrIsForgotten() {
        start((text, run) -> {
            assertThatThrownBy(() -> run.step("load", () -> {
                run.count("rows", 100);
                throw new IOException();
            }));
            run.step("load again", () -> run.count("rows", 5));
            run.count("files", 1);
            run.checkpoint("the same each time");
            run.sleep("nap", MOMENT);
            if (run.attempt() == 1) {
                throw new PermanentFailure("No");
            }
        });
        queue.enqueueBatch(Batch.named("import"), List.of(JOB.task("")));
        waitUntil(() -> batch().state() == BatchStatus.State.FAILED);
        assertThat(batch().counts()).isEqualTo(Map.of("rows", 5L, "files", 1L));

        queue.tasks().retryFrom("load again");

        waitUntil(() -> batch().state() == BatchStatus.State.SUCCEEDED);
        assertThat(batch().counts()).containsEntry("rows", 5L);
    }
}
