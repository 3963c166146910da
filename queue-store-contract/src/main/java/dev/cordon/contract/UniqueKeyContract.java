package dev.cordon.contract;

import static dev.cordon.Enqueued.Outcome.ADDED;
import static dev.cordon.Enqueued.Outcome.REPLACED;
import static dev.cordon.Enqueued.Outcome.TURNED_AWAY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Changes;
import dev.cordon.Enqueued;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

abstract class UniqueKeyContract extends ContractBase {
    private static final UniqueKey KEY = UniqueKey.of("a");

    @Test
    void aKeyCanBeHeldForAChosenTimeAfterItsTaskEnds() {
        long kept = enqueue(MAIL.task("hi").uniqueBy(KEY.heldAfterEnd(HOUR)));
        long brief = enqueue(FETCH.task("hi").uniqueBy(KEY.heldAfterEnd(MOMENT)));
        ManualWorker worker = worker();
        worker.claim(2);
        worker.succeed(kept);
        worker.succeed(brief);
        advanceClock(MOMENT);

        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy(KEY))).isEqualTo(new Enqueued(kept, TURNED_AWAY));
        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy(KEY.replacing()))).isEqualTo(new Enqueued(kept, TURNED_AWAY));
        assertThat(queue.enqueue(FETCH.task("hi").uniqueBy(KEY)).outcome()).isEqualTo(ADDED);
        assertThat(queue.enqueue(FETCH.task("hi").uniqueBy(KEY)).outcome()).isEqualTo(TURNED_AWAY);
    }

    @Test
    void replacingChangesThePayloadAndKeepsTheTime() {
        TaskStatus before = status(enqueue(MAIL.task("old").uniqueBy(KEY)));

        Enqueued result =
                queue.enqueue(MAIL.task("newer").priority(3).delayedBy(HOUR).uniqueBy(KEY.replacing()));

        assertThat(result).isEqualTo(new Enqueued(before.id(), REPLACED));
        assertThat(status(before.id()).runAt()).isEqualTo(before.runAt());
        assertThat(status(before.id()).priority()).isEqualTo(3);
        ManualWorker worker = worker();
        assertThat(worker.claim(5)).singleElement().matches(task -> task.payloadBytes() == 7);
        assertThat(worker.payload(before.id())).isEqualTo("\"newer\"");
    }

    @Test
    void debouncingPostponesTheTaskEachTime() {
        long id = enqueue(MAIL.task("1").uniqueBy(KEY));
        enqueue(MAIL.task("2").delayedBy(HOUR).uniqueBy(KEY.debouncing()));
        TaskStatus second = status(id);
        advanceClock(MOMENT);
        enqueue(MAIL.task("3").delayedBy(HOUR).uniqueBy(KEY.debouncing()));

        assertThat(second.state()).isEqualTo(TaskState.DELAYED);
        assertThat(status(id).runAt()).isAfterOrEqualTo(second.runAt().plus(MOMENT));
        assertThat(queue.tasks().count()).isEqualTo(1);
        assertThat(worker().payload(id)).isEqualTo("\"3\"");
    }

    @Test
    void withinOneCallTheLastReplacementWins() {
        List<Enqueued> results = queue.enqueueAll(List.of(
                MAIL.task("1").uniqueBy(KEY.replacing()),
                MAIL.task("plain"),
                MAIL.task("2").uniqueBy(KEY.replacing())));

        assertThat(results).extracting(Enqueued::outcome).containsExactly(ADDED, ADDED, REPLACED);
        assertThat(worker().payload(results.get(0).id())).isEqualTo("\"2\"");
    }

    @Test
    void aQuarantinedTaskKeepsItsKeyAndSurvivesAReplacement() {
        TaskKind<String> fragile = MAIL.poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
        long id = enqueue(fragile.task("old").uniqueBy(KEY));
        ManualWorker worker = worker(fragile);
        worker.claim(1);
        worker.session.handlers().saveCheckpoint(worker.id, worker.run(id), new byte[] {1}, Map.of(), null);
        worker.fail(id, fragile);
        TaskStatus before = status(id);

        assertThat(queue.enqueue(fragile.task("new").uniqueBy(KEY)).outcome()).isEqualTo(TURNED_AWAY);
        assertThat(queue.enqueue(fragile.task("new").uniqueBy(KEY.debouncing())).outcome())
                .isEqualTo(REPLACED);
        assertThat(status(id)).isEqualTo(before);
        assertThat(worker.session.handlers().readCheckpoint(id)).isEmpty();
    }

    @Test
    void aReplacementThatComesTooLateIsNotLost() {
        long running = enqueue(MAIL.task("old").uniqueBy(KEY));
        ManualWorker worker = worker();
        worker.claim(1);

        Enqueued next = queue.enqueue(MAIL.task("new").uniqueBy(KEY.replacing()));
        worker.succeed(running);

        assertThat(next.outcome()).isEqualTo(ADDED);
        assertThat(enqueue(MAIL.task("hi").uniqueBy(KEY))).isEqualTo(next.id());
    }

    @Test
    void aRunThatIsBeingCancelledGivesItsKeyToATaskThatStartsAfterIt() {
        long old = enqueue(MAIL.task("old").uniqueBy(KEY));
        ManualWorker worker = worker();
        worker.claim(1);

        long next = 0;
        for (int i = 0; i < 2; i++) {
            queue.tasks().withUniqueKey("mail", KEY.value()).cancel();
            Enqueued added = queue.enqueue(MAIL.task("new").uniqueBy(KEY));
            assertThat(added.outcome()).isEqualTo(ADDED);
            next = added.id();
            assertThat(status(next).state()).isEqualTo(TaskState.DELAYED);
        }
        assertThat(enqueue(MAIL.task("duplicate").uniqueBy(KEY))).isEqualTo(next);
        worker.fail(old, MAIL);
        worker.fire();

        assertThat(status(old).state()).isEqualTo(TaskState.CANCELLED);
        assertThat(status(next).state()).isEqualTo(TaskState.READY);
    }

    @Test
    void aRunThatIsBeingCancelledKeepsAKeyThatOutlastsItsEnd() {
        long old = enqueue(MAIL.task("old").uniqueBy(KEY.heldAfterEnd(Duration.ofHours(1))));
        worker().claim(1);
        queue.tasks().withId(old).cancel();

        assertThat(enqueue(MAIL.task("new").uniqueBy(KEY))).isEqualTo(old);
    }

    @Test
    void aRenamedKindSharesItsKeysWithPublishersOfEitherName() {
        TaskKind<String> renamed = TaskKind.of("email", String.class).aliases("mail");
        long old = enqueue(MAIL.task("hi").uniqueBy("a"));
        long fresh = enqueue(renamed.task("hi").uniqueBy("b"));

        assertThat(enqueue(renamed.task("hi").uniqueBy("a"))).isEqualTo(old);
        assertThat(enqueue(MAIL.task("hi").uniqueBy("b"))).isEqualTo(fresh);
        assertThat(ids(worker(renamed).claim(5))).containsExactly(old, fresh);
    }

    @Test
    void aRunThatWasSupersededIsNotRetriedOverItsReplacement() {
        long old = enqueue(MAIL.task("old").uniqueBy(KEY));
        ManualWorker worker = worker();
        worker.claim(1);
        enqueue(MAIL.task("new").uniqueBy(KEY.replacing()));

        worker.fail(old, MAIL);

        assertThat(status(old).state()).isEqualTo(TaskState.CANCELLED);
    }

    @Test
    void aReplacementStartsWhenTheRunThatItReplacesHasSucceeded() {
        long old = enqueue(MAIL.task("1").uniqueBy(KEY));
        ManualWorker worker = worker();
        worker.claim(1);
        long next = enqueue(MAIL.task("2").uniqueBy(KEY.replacing()));
        assertThat(queue.enqueue(MAIL.task("3").uniqueBy(KEY.replacing()))).isEqualTo(new Enqueued(next, REPLACED));
        worker.fire();
        assertThat(worker.claim(1)).isEmpty();

        worker.succeed(old);

        assertThat(ids(worker.claim(1))).containsExactly(next);
        assertThat(worker.payload(next)).isEqualTo("\"3\"");
    }

    @Test
    void aReplacementStartsAfterTheDeathOfTheRunThatItReplaces() {
        long old = enqueue(MAIL.task("1").uniqueBy(KEY));
        ManualWorker dying = worker();
        dying.claim(1);
        long next = enqueue(MAIL.task("2").uniqueBy(KEY.replacing()));
        queue.tasks().withId(next).postpone(MOMENT);
        advanceClock(MOMENT);
        ManualWorker worker = worker();
        worker.fire();
        assertThat(worker.claim(1)).isEmpty();

        dying.die();

        assertThat(worker.poll().nextDue()).hasValue(Duration.ZERO);
        assertThat(worker.hasWork(Duration.ZERO)).isTrue();
        worker.fire();
        assertThat(ids(worker.claim(2))).containsExactly(next);
        assertThat(status(old).state()).isEqualTo(TaskState.CANCELLED);
    }

    @Test
    void aReplacementWaitsForTheOldRunAlsoWhenTheOneBeforeItWasDeleted() {
        long old = enqueue(MAIL.task("1").uniqueBy(KEY));
        ManualWorker worker = worker();
        worker.claim(1);
        queue.tasks().withId(enqueue(MAIL.task("2").uniqueBy(KEY.replacing()))).delete();

        long last = enqueue(MAIL.task("3").uniqueBy(KEY.replacing()));

        assertThat(worker.claim(1)).isEmpty();
        worker.succeed(old);
        assertThat(ids(worker.claim(2))).containsExactly(last);
    }

    @Test
    void aFailedTaskIsNotRetriedOverALaterReplacement() {
        long old = enqueue(MAIL.task("1").uniqueBy(KEY.replacing()));
        ManualWorker worker = worker();
        worker.failForGood(worker.claim(1).get(0).id());
        enqueue(MAIL.task("2").uniqueBy(KEY.replacing()));
        worker.succeed(worker.claim(1).get(0).id());

        assertThat(queue.tasks().retry()).isEqualTo(new Changes(0, List.of(old)));
    }

    @Test
    void aKeySelectsItsTaskUnderEitherNameAndTheRunThatThisReplaces() {
        TaskKind<String> renamed = TaskKind.of("email", String.class).aliases("mail");
        long old = enqueue(MAIL.task("1").uniqueBy(KEY));
        enqueue(MAIL.task("another key").uniqueBy("b"));
        enqueue(FETCH.task("another kind").uniqueBy(KEY));
        worker(renamed).claim(1);
        TaskSelection keyed = queue.tasks().withUniqueKey("email", "a");
        assertThat(keyed.list(10)).extracting(TaskStatus::id).containsExactly(old);

        long next = enqueue(renamed.task("2").uniqueBy(KEY.replacing()));

        assertThat(keyed.list(10)).extracting(TaskStatus::id).containsExactly(old, next);
        assertThat(keyed.cancel().count()).isEqualTo(2);
    }

    @Test
    void ofTwoFailedTasksWithOneKeyOnlyTheFirstIsRetried() {
        ManualWorker worker = worker();
        for (int i = 0; i < 2; i++) {
            enqueue(MAIL.task("hi").uniqueBy(KEY));
            worker.failForGood(worker.claim(1).get(0).id());
        }

        assertThat(queue.tasks().retry())
                .isEqualTo(new Changes(1, List.of(queue.tasks().list(2).get(1).id())));
    }
}
