package dev.cordon.contract;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.containment.DeathPolicy;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** A worker with no threads, whose every call a test makes. */
final class ManualWorker {
    static final Duration HEARTBEAT = Duration.ofMillis(10);
    static final WorkerMetrics METRICS = new WorkerMetrics(10_000, 50_000, 0, 0);
    static final NewEvent FAILURE = new NewEvent(TaskEvent.Type.FAILED, "It broke", "It broke\n    at here");
    static final List<String> QUEUES = List.of(TaskKind.DEFAULT_QUEUE);

    final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    final String name = "worker-" + id;
    final WorkerSession session;

    final Scope scope;
    final WorkerRegistration registration;
    private final Map<Long, RunId> runs = new HashMap<>();
    private long lastFlow = Flows.KIND;

    ManualWorker(TaskStore store, List<TaskKind<?>> kinds, OptionalLong era) {
        Duration lease = Duration.ofSeconds(30);
        session = store.openSession(lease);

        List<KindSettings> settings =
                kinds.stream().flatMap(kind -> KindSettings.of(kind).stream()).toList();
        scope = new Scope(QUEUES, settings.stream().map(KindSettings::name).toList());
        registration = new WorkerRegistration(
                id, name, era.orElse(id), "host", 42, HEARTBEAT, lease, QUEUES, settings, METRICS);
        session.workers().join(registration);
        sendHeartbeat();
    }

    boolean sendHeartbeat() {
        return session.heartbeats().send(id, METRICS);
    }

    List<Claim> claim(int slots) {
        return claim(new Demand(TaskKind.DEFAULT_QUEUE, slots, 0, Long.MAX_VALUE));
    }

    /** Mail is the quick kind. */
    List<Claim> claim(Demand... demands) {
        return remember(session.claims().claim(id, scope.kinds(), List.of(ContractBase.MAIL.name()), List.of(demands)));
    }

    /** Its latest run of a task. */
    RunId run(long task) {
        return runs.getOrDefault(task, new RunId(task, 0));
    }

    private List<Claim> remember(List<Claim> claims) {
        claims.forEach(claim -> runs.put(claim.id(), claim.run()));
        return claims;
    }

    int succeed(long task) {
        return session.runs().succeed(id, List.of(run(task)));
    }

    List<Transition> fail(long task, TaskKind<?> kind) {
        return session.runs()
                .finish(
                        id,
                        List.of(run(task)),
                        stored -> new RetryPolicy(kind, new Random(1)).failure(stored, List.of(FAILURE)));
    }

    void failForGood(long task) {
        session.runs()
                .finish(
                        id,
                        List.of(run(task)),
                        stored -> new RetryPolicy(ContractBase.MAIL, new Random(1))
                                .permanentFailure(stored, List.of(FAILURE)));
    }

    List<Transition> handBack(long task) {
        return session.runs().finish(id, List.of(run(task)), RetryPolicy::handBack);
    }

    boolean reserve(TaskKind<?> kind) {
        return session.isolation().reserve(id, kind.name(), QUEUES, SuspectPolicy::mayIsolate);
    }

    Optional<StoredTask> isolate(TaskKind<?> kind) {
        return reserve(kind) ? claimReserved(kind, true) : Optional.empty();
    }

    Optional<StoredTask> claimReserved(TaskKind<?> kind, boolean alone) {
        return session.isolation()
                .claim(
                        id,
                        kind.name(),
                        AdmissionPolicy.isolate(
                                kind.name(), QUEUES, alone ? Admission.Action.CLAIM_ALONE : Admission.Action.CLAIM))
                .map(task -> {
                    remember(List.of(task.claim()));
                    return task;
                });
    }

    /** Claims at the kind's gate, going on from the flow where it last left off. */
    List<Claim> admit(TaskKind<?> kind, int slots) {
        Demand demand = new Demand(TaskKind.DEFAULT_QUEUE, slots, 0, Long.MAX_VALUE);
        Optional<Admission> result =
                session.claims().admit(id, kind.name(), AdmissionPolicy.claim(kind.name(), false, demand, lastFlow));
        result.ifPresent(found -> lastFlow = found.lastFlow());
        return remember(result.map(Admission::claims).orElse(List.of()));
    }

    PollStore.PollResult poll() {
        return session.polls().poll(id, scope, runs.keySet(), true);
    }

    boolean hasWork(Duration horizon) {
        return session.polls().remainingWork(scope, Duration.ZERO, horizon).isEmpty();
    }

    PollStore.RemainingWork remainingWork(Duration failedWithin) {
        return session.polls().remainingWork(scope, failedWithin, null).orElseThrow();
    }

    boolean update(RunId run, RunUpdate update) {
        return session.runs().update(id, Map.of(run, update)).contains(run);
    }

    Optional<HeartbeatStatus> heartbeatOf(ManualWorker other) {
        return session.workers().heartbeats().stream()
                .filter(status -> status.worker() == other.id)
                .findAny();
    }

    Optional<DeathDecision> die() {
        return session.workers()
                .recover(id, evidence -> Optional.of(DeathPolicy.decide(evidence, Death.Cause.LOCK_FREED, Set.of())));
    }

    /** Fires the due schedules, and makes all that is due claimable. */
    int fire() {
        int fired = session.upkeep()
                .fire(scope, schedule -> FireTimes.firing(schedule, PoisonPolicy.defaults()))
                .count();
        session.upkeep().promote();
        return fired;
    }

    String payload(long task) {
        return new String(
                Objects.requireNonNull(session.claims().load(List.of(task)).get(task))
                        .payload(),
                StandardCharsets.UTF_8);
    }
}
