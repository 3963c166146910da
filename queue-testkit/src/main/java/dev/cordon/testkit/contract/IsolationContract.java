package dev.cordon.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.KindStatus;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class IsolationContract extends ContractBase {
    IsolationContract(StoreContract suite) {
        super(suite);
    }

    @Test
    void aSuspectIsClaimedOnlyAloneAndTheLikeliestFirst() {
        enqueue(MAIL.task("small"));
        long large = enqueue(MAIL.task("x".repeat(900_000)));
        enqueue(MAIL.task("small"));
        makeSuspects();
        Puppet worker = worker();

        assertThat(worker.claim(5)).isEmpty();
        assertThat(worker.survey().toIsolate()).containsExactly("mail");
        assertThat(worker.isolate(MAIL).map(Entry::id)).hasValue(large);
    }

    @Test
    void atMostHalfOfTheWorkersIsolateAndAReleaseMakesRoom() {
        enqueue(10, MAIL.task("hi"));
        makeSuspects();
        List<Puppet> fleet = List.of(worker(), worker(), worker(), worker(), worker());

        assertThat(fleet).map(worker -> worker.reserve(MAIL)).containsExactly(true, true, false, false, false);
        assertThat(fleet.get(0).survey().reserved()).isTrue();

        fleet.get(0).session.isolation().release(fleet.get(0).id);
        assertThat(fleet.get(0).survey().reserved()).isFalse();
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
    void aDeathAfterOtherWorkJoinedDoesNotConvict() {
        long id = enqueue(MAIL.task("hi"));
        makeSuspects();
        Puppet worker = worker();
        worker.isolate(MAIL);
        worker.session.isolation().accompany(worker.id, id);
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
        Puppet idle = worker();
        assertThat(idle.survey().toIsolate()).isEmpty();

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
        List<Puppet> fleet = List.of(worker(), worker(), worker(), worker());

        assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.ON_TRIAL);
        assertThat(ids(fleet.get(1).claim(10))).containsExactly(other);
        assertThat(fleet.get(0).isolate(MAIL).map(Entry::id)).hasValue(fresh.get(0));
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
        Puppet worker = worker();

        assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.HELD);
        assertThat(status(MAIL).nextProbe())
                .hasValue(queue.deaths().get(0).noticedAt().plusSeconds(60));
        assertThat(worker.survey().toIsolate()).isEmpty();
        assertThat(worker.isolate(MAIL)).isEmpty();
        assertThat(worker.claim(20)).isEmpty();
        assertThat(worker.dispatch.hasWork(worker.scope, HOUR)).isFalse();
        assertThat(worker.dispatch.leftovers(worker.scope, HOUR).held()).isEqualTo(10);

        assertThat(queue.releaseKind("mail")).isTrue();
        assertThat(queue.releaseKind("mail")).isFalse();
        assertThat(worker.claim(20)).hasSize(10);
    }

    private void makeSuspects() {
        crashWithEverything();
        crashWithEverything();
    }
}
