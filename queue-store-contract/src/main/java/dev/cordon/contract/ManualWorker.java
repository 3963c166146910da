package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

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
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.flow.Admission;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/**
 * A worker with no threads and a made-up host, whose every call a test makes. Several can share one session in turn.
 */
public final class ManualWorker {
    static final Duration HEARTBEAT = Duration.ofMillis(10);
    static final WorkerMetrics METRICS = new WorkerMetrics(10_000, 50_000, 0, 0, List.of());
    public static final String HOST = "worker.example";
    public static final NewEvent FAILURE = new NewEvent(TaskEvent.Type.FAILED, "It broke", "It broke\n    at here");
    static final List<String> QUEUES = List.of(TaskKind.DEFAULT_QUEUE);

    public final long id;
    public final WorkerSession session;
    public final Scope scope;
    final String name;
    final WorkerRegistration registration;
    private final Map<Long, RunId> runs = new HashMap<>();

    ManualWorker(
            WorkerSession session,
            long id,
            long epoch,
            Duration heartbeat,
            Duration lease,
            List<String> queues,
            List<? extends TaskKind<?>> kinds) {
        List<KindSettings> settings =
                kinds.stream().flatMap(kind -> KindSettings.of(kind).stream()).toList();
        this.session = session;
        this.id = id;
        name = HOST + ":" + id;
        scope = new Scope(queues, settings.stream().map(KindSettings::name).toList());
        registration = new WorkerRegistration(id, name, epoch, HOST, 42, heartbeat, lease, queues, settings, METRICS);
        session.workers().join(registration);
        sendHeartbeat();
    }

    /** Joins with a heartbeat of 100 ms and a lease of one second. */
    public static ManualWorker join(WorkerSession session, long id, List<String> queues, List<TaskKind<String>> kinds) {
        return new ManualWorker(session, id, id, Duration.ofMillis(100), Duration.ofSeconds(1), queues, kinds);
    }

    boolean sendHeartbeat() {
        return session.heartbeats().send(id, METRICS);
    }

    List<Claim> claim(int slots) {
        return claim(new Demand(TaskKind.DEFAULT_QUEUE, slots, 0, Long.MAX_VALUE));
    }

    /** Mail is the quick kind. */
    public List<Claim> claim(Demand... demands) {
        return claim(new ClaimRequest(List.of(), List.of(demands), ContractBase.MAIL.name()::equals, List.of()))
                .claims();
    }

    public ClaimResult claim(ClaimRequest request) {
        ClaimResult result = session.claims().claim(id, request);
        remember(result.claims());
        return result;
    }

    /** Claims the next task of the kind, which must be the given one. */
    public long claim(TaskKind<?> kind, long task) {
        assertThat(claimOnly(kind, 1)).extracting(Claim::id).containsExactly(task);
        return task;
    }

    /** Claims under the kind's own name, and leaves out all other kinds and aliases. */
    public List<Claim> claimOnly(TaskKind<?> kind, int slots) {
        Set<String> others = new HashSet<>(scope.kinds());
        others.remove(kind.name());
        Demand demand = new Demand(kind.queue(), slots, 0, Long.MAX_VALUE);
        return claim(new ClaimRequest(
                        List.of(), List.of(demand), name -> false, List.of(new ClaimRequest.Cap(others, 0))))
                .claims();
    }

    /** Claims a suspect to run alone, however many other workers are isolating. */
    public void claimAlone(TaskKind<?> kind) {
        session.isolation().reserve(id, kind.name(), scope.queues(), usage -> true);
        assertThat(claimReserved(kind)).isPresent();
    }

    /** Its latest run of a task. */
    public RunId run(long task) {
        return runs.getOrDefault(task, new RunId(task, 0));
    }

    private void remember(List<Claim> claims) {
        claims.forEach(claim -> runs.put(claim.id(), claim.run()));
    }

    public int succeed(long task) {
        return session.runs().succeed(id, List.of(run(task)));
    }

    public List<Transition> fail(long task, TaskKind<?> kind) {
        return finish(task, stored -> new RetryPolicy(kind, new Random(1)).failure(stored, List.of(FAILURE)));
    }

    void failForGood(long task) {
        failForGood(task, ContractBase.MAIL);
    }

    public void failForGood(long task, TaskKind<?> kind) {
        finish(task, stored -> new RetryPolicy(kind, new Random(1)).permanentFailure(stored, List.of(FAILURE)));
    }

    List<Transition> handBack(long task) {
        return finish(task, RetryPolicy::handBack);
    }

    List<Transition> finish(long task, Function<StoredTask, Transition> rule) {
        return session.runs().finish(id, List.of(run(task)), rule);
    }

    boolean reserve(TaskKind<?> kind) {
        return session.isolation().reserve(id, kind.name(), scope.queues(), SuspectPolicy::mayIsolate);
    }

    Optional<StoredTask> isolate(TaskKind<?> kind) {
        return reserve(kind) ? claimReserved(kind) : Optional.empty();
    }

    Optional<StoredTask> claimReserved(TaskKind<?> kind) {
        return session.isolation()
                .claim(
                        id,
                        kind.name(),
                        AdmissionPolicy.isolate(kind.name(), scope.queues(), Admission.Action.CLAIM_ALONE))
                .map(task -> {
                    remember(List.of(task.claim()));
                    return task;
                });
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

    public Optional<DeathDecision> die() {
        return session.workers()
                .recover(id, evidence -> Optional.of(DeathPolicy.decide(evidence, Death.Cause.LOCK_FREED, Set.of())));
    }

    /** Fires the due schedules, and makes all that is due claimable. */
    public int fire() {
        int fired = session.upkeep()
                .fire(scope, schedule -> FireTimes.firing(schedule, PoisonPolicy.defaults(), Duration.ofSeconds(1)))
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
