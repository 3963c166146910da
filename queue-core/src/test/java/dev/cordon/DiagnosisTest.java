package dev.cordon;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private int deaths;
    private int silent;
    private int stuck;
    private List<KindStatus> kinds = List.of();
    private List<BlockedKey> blockedKeys = List.of();
    private Overview.Snapshot snapshot;

    @Test
    void anIdleQueueIsHealthyEvenWithNoWorker() {
        assertThat(types(new Work().succeeded(600).workers(0))).isEmpty();
    }

    @Test
    void dueWorkWithNoCompletionsIsStalled() {
        Overview overview = overview(new Work().due(6).succeeded(360));

        assertThat(overview.isHealthy()).isFalse();
        assertThat(overview.findings())
                .extracting(Finding::message)
                .containsExactly(
                        "Queue \"default\" has 1,200 tasks due, the oldest for 6 min, and nothing has succeeded for 6 h.");
        assertThat(types(new Work().due(6))).containsExactly(Finding.Type.STALLED);
    }

    @Test
    void workThatHasJustFallenDueAfterALongRestIsNotStalled() {
        assertThat(types(new Work().due(4).succeeded(360))).isEmpty();
    }

    @Test
    void runsThatKeepStartingAndNeverSucceedAreNoExcuse() {
        assertThat(types(new Work().due(6).running(1))).containsExactly(Finding.Type.STALLED);
    }

    @Test
    void aBacklogBehindLongHealthyTasksIsOnlyANotice() {
        Overview overview = overview(new Work().kind("export").running(120), new Work().due(120));

        assertThat(overview.isHealthy()).isTrue();
        assertThat(overview.findings()).extracting(Finding::type).containsExactly(Finding.Type.BACKLOG);
    }

    @Test
    void aSuccessExcusesItsOwnQueueAndNoOther() {
        Work busy = new Work().kind("ping").succeeded(0);

        assertThat(types(busy, new Work().due(6))).isEmpty();
        assertThat(types(busy, new Work().queue("bulk").due(6))).containsExactly(Finding.Type.STALLED);
    }

    @Test
    void pausedWorkIsNeitherStalledNorOverdue() {
        Overview overview = overview(new Work().due(600).late(600).workers(0).paused());

        assertThat(overview.isHealthy()).isTrue();
        assertThat(overview.findings()).extracting(Finding::type).containsExactly(Finding.Type.PAUSED);
    }

    @Test
    void aBlockedKeyIsNamedWithItsCureAndIsNoStall() {
        blockedKeys = List.of(new BlockedKey("default", "mail", "a\nb", 4711, TaskState.FAILED));
        Overview overview = overview(new Work().due(600).heldBack(2));

        assertThat(overview.isHealthy()).isFalse();
        assertThat(overview.findings())
                .singleElement()
                .asString()
                .contains(
                        "has 2 blocked keys: \"a\\nb\" waits for task 4711, which has failed. If the task in the way has failed, retry or delete it.");
    }

    @Test
    void waitingForARateIsNoStallAndExcusesNoOtherKind() {
        Work paced = new Work().due(600).heldBack(0);

        assertThat(overview(paced).isHealthy()).isTrue();
        assertThat(types(paced)).containsExactly(Finding.Type.LIMITED);
        assertThat(types(paced, new Work().kind("ping").due(6)))
                .containsExactly(Finding.Type.STALLED, Finding.Type.LIMITED);
    }

    @Test
    void aHeldKindIsNamedAsTheCauseOfItsOwnBacklog() {
        kinds = mail(KindStatus.State.HELD);

        assertThat(types(new Work().due(600).late(600))).containsExactly(Finding.Type.KIND_HELD);
    }

    @Test
    void aTrialIsTroubleOnlyWhileItsKindHasWork() {
        kinds = mail(KindStatus.State.ON_TRIAL);

        assertThat(types(new Work().kind("ping").due(1))).containsExactly(Finding.Type.KIND_ON_TRIAL);
        assertThat(overview(new Work().kind("ping").due(1)).isHealthy()).isTrue();
        assertThat(overview(new Work().due(1)).isHealthy()).isFalse();
    }

    @Test
    void workThatNobodyHandlesBecomesTroubleAfterFiveMinutes() {
        assertThat(types(new Work().due(1).workers(0))).containsExactly(Finding.Type.UNHANDLED);
        assertThat(overview(new Work().due(1).workers(0)).isHealthy()).isTrue();
        assertThat(overview(new Work().due(5).workers(0)).isHealthy()).isFalse();
    }

    @Test
    void theThirdDeathMakesACrashLoop() {
        deaths = 2;
        assertThat(types()).containsExactly(Finding.Type.DEATH);
        assertThat(overview().isHealthy()).isTrue();
        deaths = 3;
        assertThat(types()).containsExactly(Finding.Type.CRASH_LOOP);
        assertThat(overview().isHealthy()).isFalse();
    }

    @Test
    void troubleComesFirstAndCausesBeforeEffects() {
        deaths = silent = stuck = 1;
        snapshot = new Overview.Snapshot(Duration.ofHours(2), "pid 7");

        assertThat(types(new Work().due(6).late(6).quarantined()))
                .containsExactly(
                        Finding.Type.SILENT_WORKER,
                        Finding.Type.QUARANTINE,
                        Finding.Type.STUCK_RUN,
                        Finding.Type.STALLED,
                        Finding.Type.SCHEDULE_OVERDUE,
                        Finding.Type.OLD_SNAPSHOT,
                        Finding.Type.DEATH);
    }

    @Test
    void aSchedulesNameStaysText() {
        assertThat(overview(new Work().late(6)).findings().get(0).message())
                .isEqualTo("Kind \"mail\" in queue \"default\" has 1 schedule due, and \"a\\nb\" is 6 min late.");
    }

    private List<Finding.Type> types(Work... work) {
        return overview(work).findings().stream().map(Finding::type).toList();
    }

    private Overview overview(Work... work) {
        return new Overview(
                Instant.EPOCH,
                deaths,
                Optional.of(ofMinutes(1)),
                Collections.nCopies(deaths, new RecentDeath(ofMinutes(1), OptionalLong.empty())),
                1,
                silent,
                stuck,
                List.of(),
                Stream.of(work).map(Work::build).toList(),
                kinds,
                blockedKeys,
                List.of(),
                List.of(),
                Optional.ofNullable(snapshot));
    }

    private static List<KindStatus> mail(KindStatus.State state) {
        return List.of(new KindStatus(
                "mail",
                "default",
                1,
                PoisonPolicy.defaults(),
                Limits.NONE,
                state,
                6,
                Optional.empty(),
                List.of(),
                Retention.defaults(),
                Optional.empty(),
                Optional.empty(),
                List.of()));
    }

    /** Times are in minutes. */
    private static final class Work {
        private String queue = "default";
        private String kind = "mail";
        private Duration due;
        private Duration succeeded;
        private Duration running;
        private Duration late;
        private Tally quarantined = Tally.NONE;
        private boolean heldBack;
        private int blockedKeys;
        private boolean paused;
        private int workers = 1;

        Work queue(String name) {
            queue = name;
            return this;
        }

        Work kind(String name) {
            kind = name;
            return this;
        }

        Work due(int minutes) {
            due = ofMinutes(minutes);
            return this;
        }

        Work succeeded(int minutes) {
            succeeded = ofMinutes(minutes);
            return this;
        }

        Work running(int minutes) {
            running = ofMinutes(minutes);
            return this;
        }

        Work late(int minutes) {
            late = ofMinutes(minutes);
            return this;
        }

        Work quarantined() {
            quarantined = new Tally(1, 1, false);
            return this;
        }

        Work heldBack(int blocked) {
            heldBack = true;
            blockedKeys = blocked;
            return this;
        }

        Work paused() {
            paused = true;
            return this;
        }

        Work workers(int count) {
            workers = count;
            return this;
        }

        Workload build() {
            return new Workload(
                    queue,
                    kind,
                    due == null ? Tally.NONE : new Tally(1200, 1, false),
                    Tally.NONE,
                    Tally.NONE,
                    quarantined,
                    Tally.NONE,
                    Tally.NONE,
                    Optional.ofNullable(due),
                    Optional.ofNullable(heldBack ? null : due),
                    Optional.ofNullable(succeeded),
                    Optional.ofNullable(running),
                    Optional.ofNullable(late).map(by -> new Workload.DueSchedules(1, "a\nb", by)),
                    blockedKeys,
                    paused,
                    workers);
        }
    }
}
