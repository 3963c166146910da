package dev.cordon.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.cordon.RawPayload;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskSelection.Order;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class QueryContract extends ContractBase {
    private static final TaskKind<RawPayload> RAW = TaskKind.of("mail", RawPayload.class);

    @Test
    void theNewestComeFirstAndPageBackwards() {
        List<Long> ids = enqueue(4, MAIL.task("a"));

        assertThat(listed(queue.tasks(), Order.NEWEST, 2)).containsExactly(ids.get(3), ids.get(2));
        assertThat(listed(queue.tasks().before(ids.get(2)), Order.NEWEST, 5)).containsExactly(ids.get(1), ids.get(0));
        assertThat(queue.tasks().after(ids.get(0)).before(ids.get(2)).delete().count())
                .isEqualTo(1);
    }

    @Test
    void theLargestAreThoseOfTheSelection() {
        long small = enqueue(MAIL.task("a").delayedBy(HOUR));
        long large = enqueue(MAIL.task("a".repeat(100)));
        long largest = enqueue(FETCH.task("a".repeat(200)).queue("web"));

        assertThat(listed(queue.tasks(), Order.LARGEST, 2)).containsExactly(largest, large);
        assertThat(listed(queue.tasks().ofKind("mail"), Order.LARGEST, 1)).containsExactly(large);
        assertThat(listed(queue.tasks().inQueue("default"), Order.LARGEST, 1)).containsExactly(large);
        assertThat(listed(queue.tasks().inState(TaskState.DELAYED), Order.LARGEST, 1))
                .containsExactly(small);
    }

    @Test
    void theLongestRunningIsTheOneThatWasClaimedFirst() {
        long waiting = enqueue(MAIL.task("a").delayedBy(HOUR));
        long second = enqueue(MAIL.task("b"));
        long first = enqueue(MAIL.task("c").priority(1));
        ManualWorker worker = worker();
        worker.claim(1);
        advanceClock(MOMENT);
        worker.claim(1);

        assertThat(listed(queue.tasks(), Order.LONGEST_RUNNING, 5)).containsExactly(first, second, waiting);
        assertThat(status(first).runningSince().orElseThrow())
                .isBefore(status(second).runningSince().orElseThrow());
        assertThat(status(waiting).runningSince()).isEmpty();
    }

    @Test
    void aSuspectIsFoundWhileItWaitsRunsOrIsQuarantined() {
        long suspect = enqueue(MAIL.task("a"));
        makeSuspects();
        enqueue(MAIL.task("b").delayedBy(HOUR));
        TaskSelection suspects = queue.tasks().suspects();

        assertThat(listed(suspects, Order.OLDEST, 5)).containsExactly(suspect);
        ManualWorker worker = worker();
        assertThat(worker.isolate(MAIL)).isPresent();
        assertThat(listed(suspects.inState(TaskState.RUNNING), Order.OLDEST, 5)).containsExactly(suspect);
        worker.die();
        assertThat(listed(suspects.inState(TaskState.QUARANTINED), Order.OLDEST, 5))
                .containsExactly(suspect);
        suspects.cancel();
        assertThat(suspects.count()).isZero();
    }

    @Test
    void aSearchCoversKeysErrorsAndTheStartOfPayloads() {
        long broken = enqueue(MAIL.task("a"));
        ManualWorker worker = worker();
        worker.claim(1);
        worker.failForGood(broken);
        long keyed = enqueue(MAIL.task("b").uniqueBy("Order-17"));
        long early = enqueue(MAIL.task("Größe 100%_" + "x".repeat(TaskSelection.SEARCHED_BYTES) + "late"));

        assertThat(found("it BROKE")).containsExactly(broken);
        assertThat(found("order-1")).containsExactly(keyed);
        assertThat(found("gRöße")).containsExactly(early);
        assertThat(found("%_")).containsExactly(early);
        assertThat(found("late")).isEmpty();
        assertThat(found("303")).isEmpty();
    }

    @Test
    void aRawPayloadIsStoredAsItIsAndReadOnlyAsFarAsAsked() {
        byte[] bytes = {'{', 0, (byte) 0xff, ' ', '}'};
        long id = enqueue(RAW.task(RawPayload.of(bytes)));
        long other = enqueue(MAIL.task("other"));

        assertThat(queue.tasks().payloads(1, 100)).containsOnly(entry(id, RawPayload.of(bytes)));
        assertThat(queue.tasks().payloads(5, 2))
                .containsOnly(
                        entry(id, RawPayload.of(new byte[] {'{', 0})),
                        entry(other, RawPayload.of(new byte[] {'"', 'o'})));
        assertThatThrownBy(() -> queue.tasks().payloads(1000, 1 << 20)).hasMessageContaining("maxBytes");
    }

    @Test
    void throughputCountsSuccessesAndFinalFailuresInTheirSteps() {
        List<Long> mails = enqueue(3, MAIL.task("a"));
        long fetch = enqueue(FETCH.task("b"));
        ManualWorker worker = worker();
        worker.claim(4);
        worker.succeed(mails.get(0));
        worker.succeed(fetch);
        worker.failForGood(mails.get(1));
        queue.tasks().withId(enqueue(MAIL.task("c"))).cancel();
        Instant start = status(mails.get(0)).createdAt();

        assertThat(queue.throughput(start.minus(HOUR), HOUR, 3))
                .containsExactly(
                        new Throughput(start.minus(HOUR), 0, 0),
                        new Throughput(start, 2, 1),
                        new Throughput(start.plus(HOUR), 0, 0));
    }

    private List<Long> found(String text) {
        return listed(queue.tasks().containing(text), Order.OLDEST, 10);
    }

    private static List<Long> listed(TaskSelection tasks, Order order, int limit) {
        return tasks.list(order, limit).stream().map(TaskStatus::id).toList();
    }

    @Test
    void indentedJsonIsFound() {
        long id = stored("{\"name\":\"Doe, Jo\",\"tags\":[1,2],\"to\":{\"a\":\"x\\\\\",\"b\":true}}");
        stored("{\"name\":\"helloworld\"}");

        assertThat(List.of(
                        "\"name\": \"Doe, Jo\"",
                        "name\": \"Doe, Jo\",   \"tags\": [     1,",
                        "[\n    1,\n    2\n  ]",
                        "\"a\": \"x\\\\\", \"b\": true }"))
                .allSatisfy(text -> assertThat(found(text)).containsExactly(id));
        assertThat(found("hello world")).isEmpty();
    }

    @Test
    void escapesAreFound() {
        long json = stored("\"red\\u001B\\nand\u202eback\"");
        long ascii = stored("\"caf\\u00e9\"");
        long key = enqueue(MAIL.task("").flowKey("one\ntwo\u001b"));

        assertThat(found("red\\u001B\\nand\\u202Eback")).containsExactly(json);
        assertThat(found("café")).containsExactly(ascii);
        assertThat(found("one\\u000Atwo\\u001B")).containsExactly(key);
        assertThat(found("one\\ntwo")).containsExactly(key);
        assertThat(found("\\uD83D")).isEmpty();
    }

    @Test
    void theCaseOfEveryLetterIsIgnored() {
        long payload = stored("\"l'École d'été, МоСкВа, οδός\"");
        long key = enqueue(MAIL.task("").flowKey("Ärger"));

        assertThat(List.of("L'éCOLE D'ÉTÉ", "москва", "ΟΔΌΣ"))
                .allSatisfy(text -> assertThat(found(text)).containsExactly(payload));
        assertThat(found("äRGER")).containsExactly(key);
        assertThat(found("ecole")).isEmpty();
    }

    private long stored(String json) {
        return enqueue(RAW.task(RawPayload.of(json.getBytes(UTF_8))));
    }
}
