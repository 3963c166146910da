package dev.cordon.contract;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.KindStatus;
import dev.cordon.Schedule;
import dev.cordon.TaskState;
import dev.cordon.containment.ForgivenessPolicy;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

abstract class IsolationContract extends ContractBase {
    @Test
    void aSuspectIsClaimedOnlyAloneAndTheLikeliestFirst() {
        enqueue(MAIL.task("small"));
        long large = enqueue(MAIL.task("x".repeat(900_000)));
        enqueue(MAIL.task("small"));
        makeSuspects();
        ManualWorker worker = worker();

        assertThat(worker.claim(5)).isEmpty();
        assertThat(worker.poll().toIsolate()).containsExactly("mail");
        assertThat(worker.isolate(MAIL).map(StoredTask::id)).hasValue(large);
    }

    @Test
    void atMostHalfOfTheWorkersIsolateAndAReleaseMakesRoom() {
        enqueue(10, MAIL.task("hi"));
        makeSuspects();
        List<ManualWorker> fleet = List.of(worker(), worker(), worker(), worker(), worker());

        assertThat(fleet).map(worker -> worker.reserve(MAIL)).containsExactly(true, true, false, false, false);
        assertThat(fleet.get(0).poll().reserved()).isTrue();

        fleet.get(0).session.isolation().release(fleet.get(0).id);
        assertThat(fleet.get(0).poll().reserved()).isFalse();
        assertThat(fleet.get(4).reserve(MAIL)).isTrue();
    }

    @Test
    void oneSuspectDrainsOnlyOneWorker() {
        enqueue(MAIL.task("hi"));
        makeSuspects();

        assertThat(List.of(worker(), worker(), worker(), worker()))
                .map(worker -> worker.reserve(MAIL))
                .containsExactly(true, false, false, false);
    }

    @Test
    void aDeathAfterTheEndOfIsolationDoesNotQuarantine() {
        long id = enqueue(MAIL.task("hi"));
        makeSuspects();
        ManualWorker worker = worker();
        worker.isolate(MAIL);
        worker.update(worker.run(id), RunUpdate.END_OF_ISOLATION);
        worker.die();

        assertThat(status(id).interruptions()).isEqualTo(3);
        assertThat(status(id).state()).isEqualTo(TaskState.READY);
        assertThat(status(id).suspect()).isTrue();
    }

    @Test
    void aReleasedKillerRunsAloneAndCostsOneDeath() {
        long id = enqueue(MAIL.task("hi"));
        makeSuspects();
        crashAlone(MAIL);
        ManualWorker idle = worker();
        assertThat(idle.poll().toIsolate()).isEmpty();

        queue.releaseKind("mail");
        queue.tasks().release();
        assertThat(idle.claim(5)).isEmpty();
        crashAlone(MAIL);

        assertThat(status(id).state()).isEqualTo(TaskState.QUARANTINED);
        assertThat(Duration.between(
                        queue.deaths().get(0).noticedAt(), status(id).runAt()))
                .isEqualTo(Duration.ofHours(24));
    }

    @Test
    void aKindOnTrialStartsOneAtATimeFreshTasksFirstUntilOneSucceeds() {
        enqueue(3, MAIL.task("interrupted"));
        makeSuspects();
        crashAlone(MAIL);
        List<Long> fresh = enqueue(2, MAIL.task("fresh"));
        long other = enqueue(FETCH.task("hi"));
        List<ManualWorker> fleet = List.of(worker(), worker(), worker(), worker());

        assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.ON_TRIAL);
        assertThat(ids(fleet.get(1).claim(10))).containsExactly(other);
        assertThat(fleet.get(0).isolate(MAIL).map(StoredTask::id)).hasValue(fresh.get(0));
        assertThat(fleet.get(2).reserve(MAIL)).isFalse();

        fleet.get(0).succeed(fresh.get(0));
        assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.OPEN);
        assertThat(fleet.get(1).claim(10)).hasSize(3);
    }

    @Test
    void threeDeathsOfFreshTasksHoldAKindUntilAProbeOrARelease() {
        enqueue(MAIL.task("hi"));
        makeSuspects();
        crashAlone(MAIL);
        enqueue(10, MAIL.task("fresh"));
        for (int i = 0; i < 3; i++) {
            assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.ON_TRIAL);
            crashAlone(MAIL);
        }
        ManualWorker worker = worker();

        assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.HELD);
        assertThat(status(MAIL).nextProbe())
                .hasValue(queue.deaths().get(0).noticedAt().plusSeconds(60));
        assertThat(worker.poll().toIsolate()).isEmpty();
        assertThat(worker.isolate(MAIL)).isEmpty();
        assertThat(worker.claim(20)).isEmpty();
        assertThat(worker.hasWork(HOUR)).isFalse();
        assertThat(worker.remainingWork(HOUR).blocked()).isEqualTo(10);

        assertThat(queue.releaseKind("mail")).isTrue();
        assertThat(queue.releaseKind("mail")).isFalse();
        assertThat(worker.claim(20)).hasSize(10);
    }

    @Test
    void suspectsAreShownToTheRuleOnceOthersOfTheirDeathsHaveSurvivedForLongEnough() {
        List<Long> ids = enqueue(3, MAIL.task("hi"));
        makeSuspects();
        ManualWorker worker = worker();
        StoredTask survivor = worker.isolate(MAIL).orElseThrow();
        Set<Long> epochs =
                survivor.counters().evidence().stream().map(Interruption::epoch).collect(toSet());
        Supplier<List<Transition>> survive = () -> worker.session
                .isolation()
                .recordSurvival(
                        epochs,
                        HOUR,
                        HOUR.multipliedBy(2),
                        suspects -> ForgivenessPolicy.decide(suspects, KindSettings.of(MAIL), ManualWorker.HEARTBEAT));

        assertThat(survive.get()).isEmpty();
        assertThat(survive.get()).hasSize(2);
        assertThat(ids).filteredOn(id -> id != survivor.id()).allSatisfy(id -> {
            assertThat(status(id).suspect()).isFalse();
            assertThat(status(id).interruptions()).isEqualTo(2);
        });
    }

    @Test
    void loadsAreReportedForDeathsOutsideIsolationThatHaveNoCulprit() {
        enqueue(3, MAIL.task("hi"));
        makeSuspects();
        ManualWorker worker = worker();
        Supplier<List<LoadAtDeath>> loads = () -> worker.session.workers().loadsAtDeath(worker.scope, HOUR);
        StoredTask survivor = worker.isolate(MAIL).orElseThrow();
        worker.session
                .isolation()
                .recordSurvival(
                        Set.of(survivor.counters().evidence().get(1).epoch()), MOMENT, HOUR, suspects -> List.of());
        worker.succeed(survivor.id());
        worker.session.isolation().release(worker.id);

        assertThat(loads.get())
                .extracting(LoadAtDeath::tasks, LoadAtDeath::survived)
                .containsExactly(tuple(3, false), tuple(3, true));
        assertThat(loads.get().get(1).joinedAgo()).isLessThan(loads.get().get(0).diedAgo());
        assertThat(worker.session.workers().loadsAtDeath(new Scope(ManualWorker.QUEUES, List.of("fetch")), HOUR))
                .isEmpty();

        crashAlone(MAIL);
        assertThat(loads.get()).isEmpty();
    }

    @Test
    void aScheduleIsASuspectAfterThreeRecentDeathsWhateverSucceededBetween() {
        queue.schedule("site", Schedule.every(HOUR), FETCH.task("hi"));
        ManualWorker worker = worker();
        for (int deaths = 1; deaths <= 3; deaths++) {
            worker.fire();
            crashWithAllDueTasks();
            worker.succeed(worker.claim(1).get(0).id());
            queue.schedules().trigger("site");
        }
        worker.fire();

        assertThat(worker.claim(1)).isEmpty();
        assertThat(status(crashAlone(FETCH)).state()).isEqualTo(TaskState.QUARANTINED);
    }
}
