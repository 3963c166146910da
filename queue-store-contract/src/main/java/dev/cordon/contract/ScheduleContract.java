package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.Backoff;
import dev.cordon.Changes;
import dev.cordon.KeyOrder;
import dev.cordon.PoisonPolicy;
import dev.cordon.RecurringTask;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.SearchResult;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

abstract class ScheduleContract extends ContractBase {
    private static final Schedule HOURLY = Schedule.every(HOUR);
    private static final Schedule ALWAYS_DUE = Schedule.every(Duration.ofMillis(1));
    private static final TaskKind<String> FRAGILE =
            MAIL.poison(PoisonPolicy.defaults().quarantineAfterFailures(1));

    @Test
    void anIntervalFiresAtOnceAndThenWaits() {
        queue.schedule("s", HOURLY, MAIL.task("hi").priority(4));
        ManualWorker worker = worker();

        long tick = claimTick(worker);
        worker.succeed(tick);

        var fired = schedule().lastFireTime().orElseThrow();
        assertThat(status(tick).schedule()).hasValue("s");
        assertThat(status(tick).priority()).isEqualTo(4);
        assertThat(worker.session.claims().load(List.of(tick)))
                .hasEntrySatisfying(tick, load -> assertThat(load.fireTime()).isEqualTo(fired));
        assertThat(schedule().nextFireTime()).hasValue(fired.plus(HOUR));
        assertThat(worker.fire()).isZero();
    }

    @Test
    void aFixedDelayCountsFromTheEndOfTheTick() {
        queue.schedule("s", Schedule.afterEachRun(HOUR), MAIL.task("hi"));
        ManualWorker worker = worker();
        long tick = claimTick(worker);
        assertThat(schedule().nextFireTime()).isEmpty();
        advanceClock(MOMENT);

        worker.succeed(tick);

        assertThat(schedule().nextFireTime()).isEqualTo(status(tick).endedAt().map(end -> end.plus(HOUR)));
    }

    @Test
    void everyKindOfScheduleIsStoredAsGivenAndListedByName() {
        Schedule cron = Schedule.cron("30 2 * * mon", ZoneId.of("Europe/Rome"))
                .spreadOver(HOUR)
                .catchingUp(5);
        Schedule delay = Schedule.afterEachRun(Duration.ofDays(45)).skippingMissed();
        queue.schedule("b", cron, MAIL.task("hi"));
        queue.schedule("é", HOURLY, MAIL.task("hi"));
        queue.schedule("a", delay, MAIL.task("hi"));

        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::schedule)
                .containsExactly(delay, cron, HOURLY);
        assertThat(queue.schedules().list("a", 1))
                .extracting(ScheduleStatus::name)
                .containsExactly("b");
        assertThat(queue.schedules().find("c")).isEmpty();
    }

    @Test
    void workersThatFireAtOnceMakeOneTick() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));

        Stream.generate(this::worker).limit(4).toList().stream()
                .map(worker -> CompletableFuture.supplyAsync(worker::fire, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(queue.tasks().count()).isEqualTo(1);
    }

    @Test
    void onlyAWorkerThatHandlesItsKindFiresASchedule() {
        queue.schedule("s", HOURLY, MAIL.task("hi"));

        assertThat(worker(FETCH).fire()).isZero();
        assertThat(worker(MAIL).fire()).isEqualTo(1);
    }

    @Test
    void runsNeverOverlapNotEvenAfterATriggerOrARemovalAndANewDeclaration() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        ManualWorker worker = worker();
        long first = claimTick(worker);
        advanceClock(MOMENT);

        queue.schedules().trigger("s");
        assertThat(worker.fire()).isZero();
        queue.schedules().delete("s");
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        assertThat(worker.fire()).isZero();

        worker.handBack(first);
        assertThat(status(first).state()).isEqualTo(TaskState.CANCELLED);
        assertThat(worker.fire()).isEqualTo(1);
    }

    @Test
    void declaringAgainChangesNothingAndLiftsNeitherAQuarantineNorAPause() {
        assertThat(queue.schedule("s", HOURLY, FRAGILE.task("hi"))).isTrue();
        ManualWorker worker = worker(FRAGILE);
        long tick = claimTick(worker);
        worker.fail(tick, FRAGILE);
        queue.schedules().pause("s");
        ScheduleStatus before = schedule();
        TaskStatus quarantined = status(tick);

        assertThat(queue.schedule("s", HOURLY, FRAGILE.task("hi"))).isFalse();
        assertThat(schedule()).isEqualTo(before);

        assertThat(queue.schedule("s", ALWAYS_DUE, FRAGILE.task("ho"))).isTrue();
        assertThat(schedule().paused()).isTrue();
        assertThat(status(tick)).isEqualTo(quarantined).matches(task -> task.state() == TaskState.QUARANTINED);
        assertThat(worker.payload(tick)).isEqualTo("\"ho\"");
    }

    @Test
    void aChangedTaskReachesARunningTickAtItsRetryAndLeavesTheTimesAlone() {
        queue.schedule("s", HOURLY, MAIL.task("old"));
        ManualWorker worker = worker();
        long tick = claimTick(worker);
        var next = schedule().nextFireTime();

        queue.schedule("s", HOURLY, FETCH.task("new"));
        assertThat(worker.payload(tick)).isEqualTo("\"old\"");
        worker.fail(tick, MAIL);

        assertThat(worker.payload(tick)).isEqualTo("\"new\"");
        assertThat(status(tick).kind()).isEqualTo("fetch");
        assertThat(schedule().nextFireTime()).isEqualTo(next);
    }

    @Test
    void aChangedIntervalCountsFromTheLastFiring() {
        queue.schedule("s", HOURLY, MAIL.task("hi"));
        claimTick(worker());

        queue.schedule("s", Schedule.every(Duration.ofDays(2)), MAIL.task("hi"));

        assertThat(schedule().nextFireTime())
                .isEqualTo(schedule().lastFireTime().map(last -> last.plus(Duration.ofDays(2))));
    }

    @Test
    void aPausedScheduleNeitherFiresNorRetriesButCanBeTriggered() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        ManualWorker worker = worker();
        assertThat(queue.schedules().pause("s")).isTrue();
        assertThat(worker.fire()).isZero();

        assertThat(queue.schedules().trigger("s")).isTrue();
        long tick = claimTick(worker);
        worker.fail(tick, MAIL.backoff(Backoff.fixed(Duration.ofMillis(1))));
        advanceClock(MOMENT);
        worker.fire();
        assertThat(worker.claim(1)).isEmpty();
        assertThat(status(tick).state()).isEqualTo(TaskState.DELAYED);
        assertThat(worker.hasWork(HOUR)).isFalse();

        assertThat(queue.schedules().resume("s")).isTrue();
        assertThat(ids(worker.claim(1))).containsExactly(tick);
    }

    @Test
    void aTriggerAddsOneRunAndKeepsTheNextTime() {
        queue.schedule(
                "s", Schedule.cron("@yearly", ZoneId.of("UTC")).spreadOver(Duration.ofDays(300)), MAIL.task("hi"));
        var next = schedule().nextFireTime();
        ManualWorker worker = worker();
        queue.schedules().trigger("s");
        queue.schedules().trigger("s");

        worker.succeed(claimTick(worker));

        assertThat(worker.fire()).isZero();
        assertThat(schedule().nextFireTime()).isEqualTo(next);
    }

    @Test
    void removingCancelsTheWaitingTick() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.fire();

        assertThat(queue.schedules().delete("s")).isTrue();

        assertThat(queue.schedules().delete("s")).isFalse();
        assertThat(queue.schedules().trigger("s")).isFalse();
        assertThat(queue.schedules().list("", 10)).isEmpty();
        assertThat(worker.fire()).isZero();
        assertThat(queue.tasks().ofSchedule("s").list(10))
                .extracting(TaskStatus::state)
                .containsExactly(TaskState.CANCELLED);
    }

    @Test
    void aTickThatKeepsFailingCoolsDownAndIsNeverGivenUp() {
        queue.schedule("s", ALWAYS_DUE, FRAGILE.task("hi"));
        ManualWorker worker = worker(FRAGILE);
        for (int round = 0; round < 6; round++) {
            long tick = claimTick(worker);
            worker.fail(tick, FRAGILE);
            assertThat(status(tick).state()).isEqualTo(TaskState.QUARANTINED);
            assertThat(worker.fire()).isZero();
            queue.tasks().release();
        }
        assertThat(queue.tasks().count()).isEqualTo(1);
    }

    @Test
    void failingForGoodEndsOnlyThatTickAndASuccessResetsTheSchedulesCount() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        ManualWorker worker = worker();
        for (int i = 0; i < 9; i++) {
            worker.failForGood(claimTick(worker));
        }
        worker.succeed(claimTick(worker));
        for (int i = 0; i < 10; i++) {
            worker.failForGood(claimTick(worker));
        }
        advanceClock(MOMENT);
        worker.fire();

        assertThat(queue.tasks().inState(TaskState.FAILED).count()).isEqualTo(19);
        assertThat(status(schedule().tick().orElseThrow()).state()).isEqualTo(TaskState.QUARANTINED);
    }

    @Test
    void anAtMostOnceScheduleThatKillsWorkersCostsThreeDeathsThoughEachTickRunsOnce() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        for (int death = 1; death <= 3; death++) {
            ManualWorker worker = worker(MAIL.atMostOnce());
            advanceClock(MOMENT);
            worker.fire();
            assertThat(
                            death < 3
                                    ? worker.claim(1).size()
                                    : worker.isolate(MAIL).stream().count())
                    .isEqualTo(1);
            worker.die();
        }
        advanceClock(MOMENT);
        worker().fire();

        assertThat(queue.tasks().list(10))
                .extracting(TaskStatus::state)
                .containsExactly(TaskState.FAILED, TaskState.FAILED, TaskState.FAILED, TaskState.QUARANTINED);
        assertThat(status(schedule().tick().orElseThrow()).runAt())
                .isEqualTo(queue.deaths().get(0).noticedAt().plus(Duration.ofHours(24)));
    }

    @Test
    void neitherCancellingNorDeletingATickLiftsItsSchedulesQuarantine() {
        queue.schedule("s", ALWAYS_DUE, FRAGILE.task("hi"));
        ManualWorker worker = worker(FRAGILE);
        long first = claimTick(worker);
        worker.fail(first, FRAGILE);
        var until = status(first).runAt();

        for (Runnable end : List.<Runnable>of(queue.tasks()::cancel, queue.tasks()::delete)) {
            end.run();
            advanceClock(MOMENT);
            assertThat(worker.fire()).isEqualTo(1);
            assertThat(status(schedule().tick().orElseThrow()).runAt()).isEqualTo(until);
        }
    }

    @Test
    void aPausedKindOrQueueFiresNothing() {
        queue.schedule("s", HOURLY, MAIL.task("hi"));
        ManualWorker worker = worker();

        queue.pauses().pauseKind("mail");
        assertThat(worker.fire()).isZero();
        queue.pauses().resumeKind("mail");
        queue.pauses().pauseQueue("default");
        assertThat(worker.fire()).isZero();
    }

    @Test
    void aChangeThatLeavesThePayloadAloneKeepsTheTicksCheckpoint() {
        queue.schedule("s", HOURLY, MAIL.task("hi"));
        ManualWorker worker = worker();
        long tick = claimTick(worker);
        worker.session.handlers().saveCheckpoint(worker.id, worker.run(tick), new byte[] {1}, Map.of(), null);
        worker.handBack(tick);
        var next = schedule().nextFireTime().orElseThrow();

        queue.schedule("s", HOURLY.spreadOver(HOUR), MAIL.task("hi").priority(1));

        assertThat(worker.session.handlers().readCheckpoint(tick)).isPresent();
        assertThat(schedule().nextFireTime().orElseThrow()).isAfter(next);
    }

    @Test
    void aFailedTickOfARemovedScheduleCannotBeRetried() {
        queue.schedule("s", HOURLY, MAIL.task("hi"));
        ManualWorker worker = worker();
        long tick = claimTick(worker);
        worker.failForGood(tick);
        queue.schedules().delete("s");

        assertThat(queue.tasks().retry()).isEqualTo(new Changes(0, List.of(tick)));
    }

    @Test
    void aFailedTickCanBeRetriedOnlyWhileItsScheduleHasNoOther() {
        queue.schedule("s", ALWAYS_DUE, MAIL.task("hi"));
        ManualWorker worker = worker();
        long first = claimTick(worker);
        worker.failForGood(first);
        long second = claimTick(worker);
        worker.failForGood(second);

        assertThat(queue.tasks().retry()).isEqualTo(new Changes(1, List.of(second)));
        assertThat(schedule().tick()).hasValue(first);
    }

    @Test
    void aBulkDeclarationNamesTheSchedulesThatItChangedAndUpdatesTheirTicks() {
        queue.scheduleAll(List.of(hourly("same", MAIL.task("hi")), hourly("changed", MAIL.task("hi"))));
        assertThat(worker().fire()).isEqualTo(2);
        Schedule cron = Schedule.cron("@daily", ZoneId.of("Europe/Rome")).spreadOver(HOUR);

        Set<String> changed = queue.scheduleAll(List.of(
                hourly("same", MAIL.task("hi")),
                RecurringTask.of("new", cron, FETCH.task("hi")),
                hourly("changed", MAIL.task("hi").priority(3))));

        assertThat(changed).containsExactlyInAnyOrder("new", "changed");
        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::name, ScheduleStatus::schedule, ScheduleStatus::kind)
                .containsExactly(
                        tuple("changed", HOURLY, MAIL.name()),
                        tuple("new", cron, FETCH.name()),
                        tuple("same", HOURLY, MAIL.name()));
        assertThat(queue.tasks().list(10))
                .extracting(tick -> tick.schedule().orElseThrow(), TaskStatus::priority)
                .containsExactlyInAnyOrder(tuple("same", 0), tuple("changed", 3));
        assertThat(queue.scheduleAll(List.of())).isEmpty();
    }

    @Test
    void schedulesThatFireTogetherEachKeepTheirOwnTimesWhateverTheirNames() {
        List<String> names = List.of("NULL", "a,b", "{\"quoted\"}", "back\\slash", " é ", "0");
        queue.scheduleAll(IntStream.range(0, names.size())
                .mapToObj(i -> RecurringTask.of(names.get(i), Schedule.every(HOUR.plusHours(i)), MAIL.task("hi")))
                .toList());

        assertThat(worker().fire()).isEqualTo(names.size());

        for (int i = 0; i < names.size(); i++) {
            ScheduleStatus fired = queue.schedules().find(names.get(i)).orElseThrow();
            assertThat(fired.nextFireTime())
                    .hasValue(fired.lastFireTime().orElseThrow().plus(HOUR.plusHours(i)));
            assertThat(status(fired.tick().orElseThrow()).schedule()).hasValue(names.get(i));
        }
    }

    @Test
    void aBulkDeclarationWithOneBadScheduleDeclaresNone() {
        worker(MAIL.order(KeyOrder.STRICT));
        RecurringTask good = hourly("good", FETCH.task("hi"));
        RecurringTask outOfOrder = hourly("bad", MAIL.task("hi").flowKey("k").priority(1));
        RecurringTask delayed = hourly("bad", FETCH.task("hi").delayedBy(HOUR));

        assertThatIllegalArgumentException().isThrownBy(() -> queue.scheduleAll(List.of(good, outOfOrder)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.scheduleAll(List.of(good, delayed)))
                .withMessageStartingWith("The task of schedule \"bad\" can have no delay");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.scheduleAll(List.of(good, good)))
                .withMessageStartingWith("Schedule \"good\" is given twice");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.scheduleAll(Collections.nCopies(10_001, good)))
                .withMessageContaining("must be from 0 to 10000");

        assertThat(queue.schedules().list("", 10)).isEmpty();
    }

    private static RecurringTask hourly(String name, Task<?> task) {
        return RecurringTask.of(name, HOURLY, task);
    }

    private ScheduleStatus schedule() {
        return queue.schedules().find("s").orElseThrow();
    }

    private long claimTick(ManualWorker worker) {
        advanceClock(Duration.ofMillis(2));
        worker.fire();
        return worker.claim(1).get(0).id();
    }

    @Test
    void schedulesAreSearchedCountedAndPaged() {
        for (String name : List.of("Report-c", "other_%", "report-a", "report-b", "report-deleted")) {
            queue.schedule(name, Schedule.every(HOUR), MAIL.task("hi"));
        }
        queue.schedules().delete("report-deleted");

        assertThat(queue.schedules().search("REPORT", 1, 1).map(ScheduleStatus::name))
                .isEqualTo(new SearchResult<>(List.of("report-a"), 3));
        assertThat(queue.schedules().search("_%", 0, 9).total()).isEqualTo(1);
        assertThat(queue.schedules().search("mail", 4, 9)).isEqualTo(new SearchResult<>(List.of(), 4));
        assertThat(queue.schedules().search("", 0, 9).items())
                .isEqualTo(queue.schedules().list("", 9));
    }
}
