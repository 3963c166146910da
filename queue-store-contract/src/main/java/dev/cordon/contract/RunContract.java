package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.PoisonPolicy;
import dev.cordon.Progress;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.PollStore.RemainingWork;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

abstract class RunContract extends ContractBase {
    @Test
    void aSuccessIsAnAttemptAndIsRecordedOnce() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);

        assertThat(worker.succeed(id)).isEqualTo(1);
        assertThat(worker.succeed(id)).isZero();
        assertThat(status(id).state()).isEqualTo(TaskState.SUCCEEDED);
        assertThat(status(id).attempts()).isEqualTo(1);
        assertThat(status(id).endedAt()).isPresent();
    }

    @Test
    void aFailureIsAnAttemptThatWaitsForItsBackoff() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);
        worker.fail(id, MAIL.backoff(Backoff.fixed(HOUR)));

        TaskStatus task = status(id);
        TaskEvent event = queue.history(id).get(0);
        assertThat(task.state()).isEqualTo(TaskState.DELAYED);
        assertThat(task.attempts()).isEqualTo(1);
        assertThat(task.lastError()).hasValue("It broke");
        assertThat(task.runAt()).isEqualTo(event.at().plus(HOUR));
        assertThat(event.stackTrace()).hasValue("It broke\n    at here");
        assertThat(event.worker()).hasValue(worker.name);
    }

    @Test
    void aTaskHandedBackKeepsItsPlaceAndItsCounters() {
        long id = enqueue(MAIL.task("first"));
        enqueue(MAIL.task("second"));
        TaskStatus before = status(id);
        ManualWorker worker = worker();
        worker.claim(1);
        worker.handBack(id);

        assertThat(status(id)).isEqualTo(before);
        assertThat(ids(worker.claim(1))).containsExactly(id);
    }

    @Test
    void aTaskHandedBackDoesNotPassAHigherPriority() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);
        worker.handBack(id);
        long urgent = enqueue(MAIL.task("hi").priority(1));

        assertThat(ids(worker.claim(2))).containsExactly(urgent, id);
    }

    @Test
    void onlyTheOwnerCanEndARunOrWriteItsHistory() {
        enqueue(MAIL.task("hi"));
        RunId run = worker().claim(1).get(0).run();

        assertWritesNothing(worker(), run);
    }

    @Test
    void anEarlierRunOnTheSameWorkerWritesNothingIntoALaterOne() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        RunId earlier = worker.claim(1).get(0).run();
        worker.handBack(id);
        worker.claim(1);

        assertWritesNothing(worker, earlier);
        assertThat(worker.succeed(id)).isEqualTo(1);
    }

    private void assertWritesNothing(ManualWorker worker, RunId run) {
        worker.update(run, RunUpdate.of(new Progress(1, 2)));

        assertThat(worker.update(run, RunUpdate.of(ManualWorker.FAILURE))).isFalse();
        assertThat(worker.session.handlers().saveCheckpoint(worker.id, run, new byte[] {1}, Map.of(), null))
                .isFalse();
        assertThat(worker.session.runs().succeed(worker.id, List.of(run))).isZero();
        assertThat(worker.session.runs().finish(worker.id, List.of(run), RetryPolicy::handBack))
                .isEmpty();
        assertThat(status(run.task()).state()).isEqualTo(TaskState.RUNNING);
        assertThat(status(run.task()).progress()).isEmpty();
        assertThat(history(run.task())).isEmpty();
    }

    @Test
    void aTaskThatIsNotOwnedDoesNotAffectTheOthersInACall() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);

        assertThat(worker.session.runs().succeed(worker.id, List.of(worker.run(id + 100), worker.run(id))))
                .isEqualTo(1);
    }

    @Test
    void repeatedFailureLeadsToQuarantineThenAFreshBudgetThenTheEnd() {
        TaskKind<String> kind =
                MAIL.poison(PoisonPolicy.defaults().quarantineAfterFailures(2).giveUpAfterQuarantines(1));
        long id = enqueue(kind.task("hi"));
        ManualWorker worker = worker(kind);
        Runnable failTwice = () -> {
            worker.claim(1);
            worker.fail(id, kind);
            queue.tasks().retry();
            worker.claim(1);
            worker.fail(id, kind);
        };

        failTwice.run();
        assertThat(status(id).state()).isEqualTo(TaskState.QUARANTINED);
        assertThat(worker.hasWork(Duration.ofDays(1))).isFalse();
        assertThat(worker.remainingWork(HOUR)).isEqualTo(new RemainingWork(0, 1, 0, 0));

        queue.tasks().release();
        failTwice.run();
        assertThat(status(id).state()).isEqualTo(TaskState.FAILED);
        assertThat(status(id).attempts()).isEqualTo(4);
        assertThat(history(id)).endsWith(TaskEvent.Type.GAVE_UP);
        assertThat(worker.remainingWork(HOUR)).isEqualTo(new RemainingWork(1, 0, 0, 0));
    }

    @Test
    void aQuarantineEndsByItself() {
        TaskKind<String> kind =
                MAIL.poison(PoisonPolicy.defaults().quarantineAfterFailures(1).failureCoolDown(MOMENT));
        long id = enqueue(kind.task("hi"));
        ManualWorker worker = worker(kind);
        worker.claim(1);
        worker.fail(id, kind);
        advanceClock(MOMENT);

        assertThat(status(id).state()).isEqualTo(TaskState.READY);
        worker.session.upkeep().promote();
        assertThat(ids(worker.claim(1))).containsExactly(id);
    }

    @Test
    void historyKeepsOnlyTheLatestEvents() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);
        for (int i = 1; i <= TaskEvent.KEPT + 5; i++) {
            worker.update(worker.run(id), RunUpdate.of(new NewEvent(TaskEvent.Type.TIMED_OUT, "number " + i)));
        }

        assertThat(queue.history(id))
                .extracting(TaskEvent::message)
                .hasSize(TaskEvent.KEPT)
                .startsWith("number 6")
                .endsWith("number " + (TaskEvent.KEPT + 5));
    }

    @Test
    void countersSaturate() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);
        TaskCounters saturated = new TaskCounters(Integer.MAX_VALUE, 0, 0, 0, false, List.of(), 0);
        var due = new Transition.Waiting(Lane.BACKLOG, Duration.ZERO, Transition.Reason.RETRY, 0);
        worker.finish(
                id, task -> new Transition(task, saturated, due, List.of(), false, Optional.empty(), Duration.ZERO));
        worker.claim(1);
        worker.fail(id, MAIL);
        queue.tasks().retry();
        worker.claim(1);
        worker.succeed(id);

        assertThat(status(id).state()).isEqualTo(TaskState.SUCCEEDED);
        assertThat(status(id).attempts()).isEqualTo(Integer.MAX_VALUE);
    }
}
