package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.HeldKey;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Snooze;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** For docs/flow-control.md. */
class FlowControlTest extends Snippets {
    record Change(String account, int number) {}

    record Response(int status, Duration retryAfter) {}

    static final TaskKind<Fetch> VISIT =
            TaskKind.of("visit", Fetch.class).maxRunningPerKey(2).rateLimitPerKey(5, Duration.ofSeconds(1));

    static final TaskKind<Change> APPLY = TaskKind.of("apply", Change.class).order(KeyOrder.STRICT);

    private final List<BatchStatus> mailed = new ArrayList<>();

    @Test
    void aHostGetsFiveVisitsInASecond() {
        for (int page = 0; page < 20; page++) {
            String url = "https://example.org/" + page;
            queue.enqueue(VISIT.task(new Fetch(url)).flowKey(URI.create(url).getHost()));
        }
        queue.worker().handle(VISIT, handler).start();

        test.advance(Duration.ofMillis(900));

        assertThat(crawler.visited).hasSize(5);
    }

    @Test
    void aRefusalHoldsBackTheWholeHost() {
        Response response = new Response(429, Duration.ofMinutes(5));
        queue.enqueue(VISIT.task(homePage).flowKey("example.org"));
        queue.worker()
                .handle(VISIT, (fetch, run) -> {
                    if (response.status() == 429) {
                        throw Snooze.wholeKey(response.retryAfter());
                    }
                })
                .start();

        test.advance(Duration.ofMinutes(1));

        assertThat(queue.overview().heldKeys()).extracting(HeldKey::flowKey).containsExactly("example.org");
    }

    @Test
    void aFailedChangeHoldsUpItsAccountUntilItIsRetried() {
        List<Integer> applied = new ArrayList<>();
        for (Change change : List.of(new Change("account-7", 1), new Change("account-7", 2))) {
            queue.enqueue(APPLY.task(change).flowKey(change.account()));
        }
        test.runsOf(APPLY).nth(1).fail(new PermanentFailure("closed"));
        queue.worker()
                .handle(APPLY, (change, run) -> applied.add(change.number()))
                .start();
        test.advance(Duration.ofMinutes(1));
        assertThat(applied).isEmpty();

        TaskSelection account = queue.tasks().ofKind("apply").withFlowKey("account-7");
        account.inState(TaskState.FAILED).retry(); // after the fix; or delete(), to go on without it
        test.advance(Duration.ofMinutes(1));

        assertThat(applied).containsExactly(1, 2);
    }

    @Test
    void aBatchIsFollowedUpOnce() throws InterruptedException {
        String date = "2030-01-01";
        List<Task<Fetch>> tasks = List.of(FETCH.task(homePage), FETCH.task(hugePage));

        String name = "crawl:" + date;
        queue.enqueueBatch(Batch.named(name).then(REPORT.task(report)), tasks);

        BatchStatus result = queue.worker()
                .handle(FETCH, (fetch, run) -> crawler.visit(fetch.url()))
                .handle(REPORT, (payload, run) -> mail(run.batch().orElseThrow())) // state(), succeeded(), failed()
                .runUntilEnded(name);

        assertThat(result.exitCode()).isZero();
        assertThat(mailed).extracting(BatchStatus::succeeded).containsExactly(2L);
    }

    private void mail(BatchStatus batch) {
        mailed.add(batch);
    }
}
