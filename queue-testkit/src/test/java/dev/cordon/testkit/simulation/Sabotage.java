package dev.cordon.testkit.simulation;

import dev.cordon.Death;
import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.testkit.clock.StoreInterceptor;
import dev.cordon.testkit.clock.StoreInterceptor.Call;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Ways to break the queue on purpose, to show that the checkers detect them. */
enum Sabotage {
    NONE,

    /** A dead worker learns of its death late, and its successes are written in the name of the task's current owner. */
    NO_FENCE,

    /** Suspects run beside other tasks. */
    NO_ISOLATION,

    /** A worker that waits to run a suspect claims no quick task. */
    NO_QUICK_WORK,
    /** The store is not told of stuck runs. */
    NO_STUCK_RUNS,
    /** A failure leaves the count of interruptions as it was. */
    NO_RESET,

    /** The store is not told how many tasks may run. */
    NO_COUNT,
    /** The store runs one task of an ordered key at a time, but in any order. */
    NO_ORDER,
    /** The store is not told of rates. */
    NO_RATE,
    /** A run is not told which steps have finished. */
    NO_STORED_STEPS,
    /** A signal stays unread after a wait has taken it. */
    SIGNAL_READ_TWICE,
    /** A wait times out though its signal has come. */
    SIGNAL_LOST,
    /** Each child is enqueued twice. */
    DOUBLE_CHILDREN,
    /** A parent is delayed until its daily second look, and the end of its children does not wake it. */
    NO_WAKING,
    /** The store is not told of clean-ups. */
    NO_CLEAN_UP;

    StoreInterceptor interceptor(GroundTruth truth) {
        return switch (this) {
            case NONE -> StoreInterceptor.NONE;
            case NO_FENCE ->
                call -> StoreCall.SUCCEED.matches(call)
                        ? asOwner(truth, call).proceed()
                        : hidingRecentDeath(truth, call);
            case NO_ISOLATION ->
                replacingArgument(
                        StoreCall.RECOVER,
                        1,
                        (call, rule) -> Sabotage.<DeathEvidence, Optional<DeathDecision>>rule(rule)
                                .andThen(decision -> decision.map(Sabotage::withoutIsolation)));
            case NO_QUICK_WORK ->
                replacingArgument(StoreCall.CLAIM, 1, (call, request) -> withoutQuickWork(truth, request));
            case NO_STUCK_RUNS -> replacingArgument(StoreCall.SET_STUCK, 1, (call, runs) -> List.of());
            case NO_STORED_STEPS -> call -> StoreCall.READ_STEPS.matches(call) ? List.of() : call.proceed();
            case SIGNAL_READ_TWICE -> call -> keepingSignal(truth, call);
            case SIGNAL_LOST -> replacingArgument(StoreCall.AWAIT, 2, (call, wait) -> withoutSignals((NewWait) wait));
            case DOUBLE_CHILDREN ->
                replacingArgument(
                        StoreCall.START_CHILDREN,
                        4,
                        (call, tasks) -> ((List<?>) tasks)
                                .stream().flatMap(task -> Stream.of(task, task)).toList());
            case NO_WAKING ->
                replacingArgument(
                        StoreCall.FINISH,
                        2,
                        (call, rule) ->
                                Sabotage.<StoredTask, Transition>rule(rule).andThen(Sabotage::withoutWaking));
            case NO_COUNT, NO_ORDER, NO_RATE, NO_CLEAN_UP ->
                replacingArgument(StoreCall.JOIN, 0, (call, worker) -> withWrongSettings((WorkerRegistration) worker));
            case NO_RESET ->
                replacingArgument(
                        StoreCall.FINISH,
                        2,
                        (call, rule) ->
                                Sabotage.<StoredTask, Transition>rule(rule).andThen(Sabotage::withoutReset));
        };
    }

    private static StoreInterceptor replacingArgument(
            StoreCall method, int argument, BiFunction<Call, Object, Object> change) {
        return call -> {
            if (!method.matches(call)) {
                return call.proceed();
            }
            Object[] arguments = call.arguments().clone();
            arguments[argument] = change.apply(call, arguments[argument]);
            return new Call(call.role(), call.method(), arguments).proceed();
        };
    }

    private static Object withoutQuickWork(GroundTruth truth, Object argument) {
        boolean suspectWaits = truth.tasks.values().stream()
                .anyMatch(
                        task -> task.status != null && task.status.suspect() && task.status.state() == TaskState.READY);
        return suspectWaits && argument instanceof ClaimRequest request
                ? new ClaimRequest(
                        request.successes(),
                        request.demands(),
                        request.quick(),
                        Stream.concat(
                                        request.caps().stream(),
                                        Stream.of(new ClaimRequest.Cap(Set.of(SimulatedJob.QUICK), 0)))
                                .toList())
                : argument;
    }

    private WorkerRegistration withWrongSettings(WorkerRegistration worker) {
        List<KindSettings> kinds = worker.kinds().stream()
                .map(kind -> new KindSettings(
                        kind.name(),
                        kind.names(),
                        kind.queue(),
                        kind.maxPayloadBytes(),
                        kind.poison(),
                        kind.retention(),
                        wrong(kind.limits()),
                        kind.handling(),
                        kind.cleanUp().filter(cleanUp -> this != NO_CLEAN_UP),
                        kind.disagreements()))
                .toList();
        return new WorkerRegistration(
                worker.id(),
                worker.name(),
                worker.epoch(),
                worker.host(),
                worker.pid(),
                worker.heartbeat(),
                worker.lease(),
                worker.queues(),
                kinds,
                worker.metrics());
    }

    private Limits wrong(Limits limits) {
        boolean unordered = this == NO_ORDER && limits.order() != KeyOrder.ANY;
        return new Limits(
                this == NO_COUNT ? OptionalInt.empty() : limits.maxRunning(),
                this == NO_COUNT ? OptionalInt.empty() : unordered ? OptionalInt.of(1) : limits.maxRunningPerKey(),
                limits.rateLimit().filter(rate -> this != NO_RATE),
                limits.rateLimitPerKey().filter(rate -> this != NO_RATE),
                unordered ? KeyOrder.ANY : limits.order());
    }

    private static Object hidingRecentDeath(GroundTruth truth, Call call) {
        if (Stream.of(StoreCall.HEARTBEAT, StoreCall.POLL, StoreCall.CLAIM).anyMatch(method -> method.matches(call))) {
            Death death = truth.workers.get((Long) call.arguments()[0]).death;
            if (death != null && death.noticedAt().plusSeconds(600).isAfter(truth.system.now())) {
                throw new StoreException("The store cannot be reached.");
            }
        }
        return call.proceed();
    }

    private static Call asOwner(GroundTruth truth, Call call) {
        long task = ((RunId) ((Collection<?>) call.arguments()[1]).iterator().next()).task();
        return Optional.ofNullable(truth.tasks.get(task).status)
                .flatMap(TaskStatus::worker)
                .map(name -> truth.worker(name).registration.id())
                .filter(owner -> !owner.equals(call.arguments()[0]))
                .map(owner -> {
                    List<RunId> runs = truth
                            .system
                            .store()
                            .openSession(Duration.ZERO)
                            .polls()
                            .poll(owner, new Scope(List.of(), List.of()), List.of(), true)
                            .runs()
                            .stream()
                            .filter(run -> run.task() == task)
                            .toList();
                    return new Call(call.role(), call.method(), new Object[] {owner, runs});
                })
                .orElse(call);
    }

    private static DeathDecision withoutIsolation(DeathDecision decision) {
        List<Transition> transitions = decision.transitions().stream()
                .map(transition -> transition.to() instanceof Transition.Waiting to
                                && to.lane() == Lane.ALONE
                                && to.reason() == Reason.RETRY
                        ? new Transition(
                                transition.task(),
                                transition.counters(),
                                new Transition.Waiting(Lane.AHEAD, to.dueIn(), to.reason(), 0),
                                transition.events(),
                                transition.followsCleanRun(),
                                transition.fromStep(),
                                transition.keyHold())
                        : transition)
                .toList();
        return new DeathDecision(
                decision.evidence(), decision.cause(), transitions, decision.kinds(), decision.culprits());
    }

    private static Object keepingSignal(GroundTruth truth, Call call) {
        Object result = call.proceed();
        if (result instanceof Optional<?> found
                && found.orElse(null) instanceof StoredStep step
                && step.signal() != null) {
            truth.system.store().admin().signal(((RunId) call.arguments()[1]).task(), step.signal(), step.value());
        }
        return result;
    }

    private static NewWait withoutSignals(NewWait wait) {
        return wait.signals().isEmpty()
                ? wait
                : new NewWait(wait.name(), wait.number(), wait.type(), Duration.ZERO, List.of(), null);
    }

    private static Transition withoutWaking(Transition transition) {
        return transition.to() instanceof Transition.Waiting to
                        && to.reason() == Reason.WAIT
                        && to.dueIn().toDays() > 0
                ? new Transition(
                        transition.task(),
                        transition.counters(),
                        new Transition.Waiting(to.lane(), to.dueIn(), Reason.DELAY, to.suspicion()),
                        transition.events(),
                        transition.followsCleanRun(),
                        transition.fromStep(),
                        transition.keyHold())
                : transition;
    }

    private static Transition withoutReset(Transition transition) {
        TaskCounters before = transition.task().counters();
        TaskCounters after = transition.counters();
        if (after.attempts() == before.attempts()) {
            return transition;
        }
        return new Transition(
                transition.task(),
                new TaskCounters(
                        after.attempts(),
                        after.failures(),
                        after.quarantines(),
                        before.interruptions(),
                        false,
                        before.evidence(),
                        after.snoozes()),
                transition.to() instanceof Transition.Waiting to
                        ? new Transition.Waiting(Lane.AHEAD, to.dueIn(), to.reason(), 0)
                        : transition.to(),
                transition.events(),
                transition.followsCleanRun(),
                transition.fromStep(),
                transition.keyHold());
    }

    @SuppressWarnings("unchecked")
    private static <T, R> Function<T, R> rule(Object argument) {
        return (Function<T, R>) argument;
    }
}
