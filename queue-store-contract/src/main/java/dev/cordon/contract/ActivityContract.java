package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Backoff;
import dev.cordon.ErrorGroup;
import dev.cordon.ErrorGroups;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.PermanentFailure;
import dev.cordon.Retention;
import dev.cordon.TaskError;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.Throughput;
import dev.cordon.Worker;
import dev.cordon.spi.worker.ActivityReport;
import dev.cordon.spi.worker.RunCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The activity and the settings that workers store for their kinds. */
abstract class ActivityContract extends ContractBase {
    private static final TaskKind<String> NO_HISTORY = MAIL.retention(Retention.none());

    @Test
    void aWorkerThatStopsStoresHowItsRunsEnded() {
        TaskKind<String> kind = JOB.retention(Retention.none());
        enqueue(3, kind.task("good"));
        long bad = enqueue(kind.task("bad"));
        Worker worker = realWorker()
                .handle(kind, (text, run) -> {
                    if (text.equals("bad")) {
                        throw new PermanentFailure("Bad");
                    }
                })
                .start();
        awaitState(bad, TaskState.FAILED);
        waitUntil(() -> queue.tasks().count() == 1);
        worker.close();

        KindActivity activity = queue.activity(kind.name(), HOUR);
        assertThat(activity).isEqualTo(new KindActivity(HOUR, 3, 1, 0, 0, 0, activity.runTimes()));
        assertThat(activity.runTimes()).isPresent();
    }

    @Test
    void activitySumsTheReportsOfOneKindWithinTheWindow() {
        report(worker(), Duration.ZERO, Map.of("mail", runs(90, 10), "fetch", runs(5, 7)));
        RunCounts slow = runs(9, 1000);
        slow.add(RunCounts.Ending.FAILED, 2);
        slow.add(RunCounts.Ending.TIMED_OUT, 3);
        slow.add(RunCounts.Ending.DEFERRED, 4);
        slow.add(RunCounts.Ending.STOPPED, 5);
        slow.times().add(5_000_000);
        report(worker(), Duration.ofMinutes(10), Map.of("mail", slow));

        var times =
                new KindActivity.RunTimes(Duration.ofNanos(10_000), Duration.ofNanos(1_023_000), Duration.ofSeconds(5));
        assertThat(queue.activity("mail", HOUR)).isEqualTo(new KindActivity(HOUR, 99, 2, 3, 4, 5, Optional.of(times)));
        assertThat(queue.activity("mail", Duration.ofMinutes(5)).runs()).isEqualTo(90);
        assertThat(queue.activity("other", HOUR)).isEqualTo(new KindActivity(HOUR, 0, 0, 0, 0, 0, Optional.empty()));
        assertThatThrownBy(() -> queue.activity("mail", Duration.ofDays(1))).hasMessageContaining("kept for only");
    }

    @Test
    void aDeadWorkersReportIsRefused() {
        ManualWorker worker = worker();
        worker.die();
        report(worker, Duration.ZERO, Map.of("mail", runs(1, 1)));

        assertThat(queue.activity("mail", HOUR).runs()).isZero();
    }

    @Test
    void throughputCountsEachSuccessOnceWithOrWithoutHistory() {
        ManualWorker worker = worker(NO_HISTORY, FETCH);
        List<Long> ids = List.of(
                enqueue(NO_HISTORY.task("a")), enqueue(NO_HISTORY.task("b").uniqueBy("b")), enqueue(FETCH.task("c")));
        worker.claim(3);
        ids.forEach(worker::succeed);
        report(worker, Duration.ZERO, Map.of("mail", runs(2, 1), "fetch", runs(1, 1)));

        assertThat(succeeded(now().minus(HOUR), HOUR.multipliedBy(2), 1)).containsExactly(3L);
    }

    @Test
    void throughputSpreadsAReportOverItsTime() {
        Instant start = now().minusSeconds(60);
        ManualWorker worker = worker(NO_HISTORY);
        worker.session
                .upkeep()
                .addActivity(
                        worker.id,
                        new ActivityReport(Duration.ZERO, Duration.ofMinutes(1), Map.of("mail", runs(3, 1))));

        assertThat(succeeded(start, Duration.ofSeconds(20), 4)).containsExactly(1L, 1L, 1L, 0L);
        assertThat(succeeded(start, Duration.ofSeconds(20), 1)).containsExactly(1L);
    }

    @Test
    void upkeepDeletesOldActivity() {
        ManualWorker worker = worker(NO_HISTORY);
        report(worker, KindActivity.KEPT.plusMinutes(1), Map.of("mail", runs(1, 1)));
        report(worker, KindActivity.KEPT.minusMinutes(1), Map.of("mail", runs(2, 1)));
        Duration day = Duration.ofDays(1);
        assertThat(succeeded(now().minus(day), day, 1)).containsExactly(3L);

        worker.session.upkeep().findExpiredHistory(Retention.defaults());

        assertThat(succeeded(now().minus(day), day, 1)).containsExactly(2L);
    }

    @Test
    void aKindHasAllItsSettingsAndNamesThoseInWhichLiveWorkersDiffer() {
        Retention retention = Retention.defaults().maxCount(7).maxBytes(8);
        TaskKind<String> kind = MAIL.timeout(MOMENT)
                .backoff(Backoff.fixed(MOMENT))
                .atMostOnce()
                .retention(retention)
                .aliases("post")
                .cleanUpWith(FETCH);
        ManualWorker old = worker(
                MAIL.retention(retention).aliases("post").cleanUpWith(FETCH).atMostOnce());
        advanceClock(MOMENT);
        ManualWorker last = worker(kind);
        assertThat(status(MAIL).disagreements())
                .containsExactly(KindStatus.Setting.TIMEOUT, KindStatus.Setting.BACKOFF);

        old.die();
        last.die();

        KindStatus stored = status(MAIL);
        assertThat(stored.disagreements()).isEmpty();
        assertThat(stored.otherNames()).containsExactly("post");
        assertThat(stored.retention()).isEqualTo(retention);
        assertThat(stored.cleanUp()).contains("fetch");
        assertThat(stored.handling())
                .contains(new KindStatus.Handling(
                        MOMENT, Backoff.fixed(MOMENT), true, OptionalInt.empty(), Optional.empty()));
    }

    @Test
    void errorGroupsSayWhenOnlyTheNewestTasksWereGrouped() {
        List<Long> ids = enqueue(3, MAIL.task("a"));
        ManualWorker worker = worker();
        worker.claim(3);
        ids.forEach(worker::failForGood);

        assertThat(ErrorGroups.of(queue.tasks(), 3).complete()).isTrue();
        ErrorGroups newest = ErrorGroups.of(queue.tasks(), 2);
        assertThat(newest.complete()).isFalse();
        assertThat(newest.groups()).extracting(ErrorGroup::taskIds).containsExactly(List.of(ids.get(2), ids.get(1)));
    }

    private Instant now() {
        return queue.overview().takenAt();
    }

    private List<Long> succeeded(Instant from, Duration step, int steps) {
        return queue.throughput(from, step, steps).stream()
                .map(Throughput::succeeded)
                .toList();
    }

    private static void report(ManualWorker worker, Duration age, Map<String, RunCounts> kinds) {
        worker.session.upkeep().addActivity(worker.id, new ActivityReport(age, Duration.ZERO, kinds));
    }

    private static RunCounts runs(int succeeded, long micros) {
        RunCounts counts = new RunCounts();
        counts.add(RunCounts.Ending.SUCCEEDED, succeeded);
        IntStream.range(0, succeeded).forEach(unused -> counts.times().add(micros));
        return counts;
    }

    @Test
    void anErrorIsTheLatestFailureOrInterruptionAndNeverAnOperatorsAction() {
        long id = enqueue(MAIL.task("a"));
        ManualWorker worker = worker();
        worker.failForGood(worker.claim(MAIL, id));
        queue.tasks().withId(id).retry();
        worker.claim(1);
        worker.die();
        long postponed = enqueue(MAIL.task("b"));
        queue.tasks().postpone(HOUR);
        String death = queue.history(id).stream()
                .filter(event -> event.type() == TaskEvent.Type.INTERRUPTED)
                .findAny()
                .orElseThrow()
                .message();

        TaskSelection delayed = queue.tasks().ofKind("mail").inState(TaskState.DELAYED);
        assertThat(delayed.errors(10)).containsExactly(new TaskError(id, "mail", death));
        assertThat(delayed.errors(1)).isEmpty();
        assertThat(delayed.ids(1)).containsExactly(id);
        assertThat(delayed.ids(3)).containsExactly(id, postponed);
    }
}
