package dev.cordon.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.containment.DeathPolicy;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * A worker with no threads and a made-up host, whose calls to the store the test makes itself. Several can share one
 * session in turn.
 */
public record FakeWorker(WorkerSession session, long id, Scope scope) {
    public static final String HOST = "worker.example";
    public static final NewEvent FAILURE = new NewEvent(TaskEvent.Type.FAILED, "It broke", "It broke\n    at here");

    public static FakeWorker join(WorkerSession session, long id, List<String> queues, List<TaskKind<String>> kinds) {
        List<KindSettings> settings =
                kinds.stream().flatMap(kind -> KindSettings.of(kind).stream()).toList();
        WorkerMetrics metrics = new WorkerMetrics(10_000, 50_000, 0, 0);
        Duration heartbeat = Duration.ofMillis(100);
        Duration lease = Duration.ofSeconds(1);
        session.workers()
                .join(new WorkerRegistration(
                        id, HOST + ":" + id, id, HOST, 42, heartbeat, lease, queues, settings, metrics));
        session.heartbeats().send(id, metrics);
        return new FakeWorker(
                session,
                id,
                new Scope(queues, settings.stream().map(KindSettings::name).toList()));
    }

    /** Claims the next task of the kind, which must be the given one. */
    public long claim(TaskKind<?> kind, long task) {
        Demand one = new Demand(kind.queue(), 1, 0, Long.MAX_VALUE);
        List<Claim> claims = kind.limits().arePerKey()
                ? session.claims()
                        .admit(id, kind.name(), AdmissionPolicy.claim(kind.name(), false, one, Flows.KIND))
                        .orElseThrow()
                        .claims()
                : session.claims().claim(id, List.of(kind.name()), List.of(), List.of(one));
        assertThat(claims).extracting(Claim::id).containsExactly(task);
        return task;
    }

    public void claimAlone(TaskKind<?> kind) {
        session.isolation().reserve(id, kind.name(), scope.queues(), fleet -> true);
        assertThat(session.isolation()
                        .claim(
                                id,
                                kind.name(),
                                AdmissionPolicy.isolate(kind.name(), scope.queues(), Admission.Action.CLAIM_ALONE)))
                .isPresent();
    }

    public RunId run(long task) {
        return session.polls().poll(id, scope, List.of(), true).runs().stream()
                .filter(run -> run.task() == task)
                .findAny()
                .orElseThrow();
    }

    public void succeed(long task) {
        session.runs().succeed(id, List.of(run(task)));
    }

    public void fail(TaskKind<?> kind, long task) {
        session.runs()
                .finish(
                        id,
                        List.of(run(task)),
                        stored -> new RetryPolicy(kind, new Random(1)).failure(stored, List.of(FAILURE)));
    }

    public void failForGood(TaskKind<?> kind, long task) {
        session.runs()
                .finish(
                        id,
                        List.of(run(task)),
                        stored -> new RetryPolicy(kind, new Random(1)).permanentFailure(stored, List.of(FAILURE)));
    }

    /** Fires the schedules that are due, and makes their ticks ready. */
    public void fire() {
        session.upkeep().fire(scope, schedule -> FireTimes.firing(schedule, PoisonPolicy.defaults()));
        session.upkeep().promote();
    }

    public void die() {
        session.workers()
                .recover(id, evidence -> Optional.of(DeathPolicy.decide(evidence, Death.Cause.LOCK_FREED, Set.of())));
    }
}
