package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Enqueued;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.NewTask;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class EnqueueContract extends ContractBase {
    @Test
    void eachTaskKeepsItsOwnTrace() {
        List<String> traces = Arrays.asList("a", null, "b");
        List<Long> ids = enqueueRaw(new byte[1], traces);

        assertThat(ids)
                .map(worker().session.claims().load(ids)::get)
                .map(LoadedTask::trace)
                .isEqualTo(traces);
    }

    @Test
    void aNewTaskIsReadyAndShowsWhatItWasGiven() {
        TaskStatus task =
                status(enqueue(MAIL.task("hi").queue("slow").priority(-7).uniqueBy("ключ")));

        assertThat(task.state()).isEqualTo(TaskState.READY);
        assertThat(task.kind()).isEqualTo("mail");
        assertThat(task.queue()).isEqualTo("slow");
        assertThat(task.priority()).isEqualTo(-7);
        assertThat(task.payloadBytes()).isEqualTo(4);
        assertThat(task.uniqueKey()).hasValue("ключ");
        assertThat(task.runAt()).isEqualTo(task.createdAt());
        assertThat(task.attempts() + task.interruptions()).isZero();
    }

    @Test
    void aListeningWorkerIsNotifiedOfANewTask() {
        HeartbeatStore heartbeats = worker().session.heartbeats();
        assertThat(heartbeats.awaitWork(MOMENT)).isFalse();

        enqueue(MAIL.task("hi"));

        assertThat(heartbeats.awaitWork(Duration.ofSeconds(30))).isTrue();
    }

    @Test
    void idsRiseInTheOrderOfTheList() {
        assertThat(enqueue(50, MAIL.task("hi"))).hasSize(50).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aDelayRunsFromTheStoresOwnClock() {
        TaskStatus task = status(enqueue(MAIL.task("hi").delayedBy(Duration.ofDays(400))));

        assertThat(task.state()).isEqualTo(TaskState.DELAYED);
        assertThat(Duration.between(task.createdAt(), task.runAt())).isEqualTo(Duration.ofDays(400));
    }

    @Test
    void aFixedTimeIsKeptAndOneInThePastIsDue() {
        Instant far = Instant.parse("9999-12-31T23:59:59Z");

        assertThat(status(enqueue(MAIL.task("hi").runAt(far))).runAt()).isEqualTo(far);
        assertThat(status(enqueue(MAIL.task("hi").runAt(Instant.EPOCH))).state())
                .isEqualTo(TaskState.READY);
    }

    @Test
    void everyByteOfAPayloadComesBack() {
        byte[] payload = new byte[256];
        for (int i = 0; i < payload.length; i++) {
            payload[i] = (byte) i;
        }
        long id = enqueueRaw(payload, List.of("trace")).get(0);

        assertThat(worker().session.claims().load(List.of(id)))
                .hasEntrySatisfying(id, load -> assertThat(load.payload()).isEqualTo(payload));
    }

    @Test
    void aKeyAdmitsOneTaskOfEachKindAlsoWithinOneCall() {
        long first = enqueue(MAIL.task("1").uniqueBy("a"));

        List<Enqueued> results = queue.enqueueAll(List.of(
                MAIL.task("2").uniqueBy("b"),
                MAIL.task("3").uniqueBy("a"),
                FETCH.task("4").uniqueBy("a"),
                MAIL.task("5").uniqueBy("b"),
                MAIL.task("6").uniqueBy("A")));

        assertThat(results).extracting(Enqueued::isDuplicate).containsExactly(false, true, false, true, false);
        assertThat(results.get(1).id()).isEqualTo(first);
        assertThat(results.get(3).id()).isEqualTo(results.get(0).id());
        assertThat(queue.tasks().count()).isEqualTo(4);
    }

    @Test
    void aKeyIsTakenWhileItsTaskRunsAndFreedWhenItEnds() {
        ManualWorker worker = worker();
        long first = enqueue(MAIL.task("hi").uniqueBy("a"));
        worker.claim(1);
        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy("a")))
                .isEqualTo(new Enqueued(first, Enqueued.Outcome.TURNED_AWAY));

        worker.succeed(first);
        Enqueued second = queue.enqueue(MAIL.task("hi").uniqueBy("a"));
        worker.claim(1);
        worker.failForGood(second.id());

        assertThat(second.isDuplicate()).isFalse();
        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy("a")).isDuplicate()).isFalse();
    }

    /** Enqueues one task for each trace, without the codec. */
    private List<Long> enqueueRaw(byte[] payload, List<String> traces) {
        List<NewTask> tasks = traces.stream()
                .map(trace -> new NewTask(
                        "default",
                        "mail",
                        List.of(),
                        0,
                        payload,
                        Duration.ZERO,
                        null,
                        null,
                        null,
                        null,
                        null,
                        false,
                        null,
                        trace))
                .toList();
        return store.enqueuer().enqueue(null, tasks).tasks().stream()
                .map(Enqueued::id)
                .toList();
    }
}
