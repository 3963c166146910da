package dev.cordon.testkit.simulation;

import dev.cordon.KeyOrder;
import dev.cordon.TaskStatus;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.KindState;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.testkit.clock.StoreInterceptor;
import dev.cordon.testkit.clock.StoreInterceptor.Call;
import dev.cordon.testkit.simulation.model.GroundTruth;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Ways to break the queue on purpose, to show that the checkers detect them. */
enum Sabotage {
    NONE,

    /** A success is written in the name of the task's current owner. */
    NO_FENCE,

    /** Suspects run beside other tasks. */
    NO_ISOLATION,

    /** A failure leaves the count of interruptions as it was. */
    NO_RESET,

    /** Admission sees no running task of a kind that has no order. */
    NO_COUNT,

    /** Admission sees no task as blocked by an earlier one. */
    NO_ORDER,

    /** Admission sees empty rate windows. */
    NO_RATE;

    StoreInterceptor interceptor(GroundTruth truth) {
        return switch (this) {
            case NONE -> StoreInterceptor.NONE;
            case NO_FENCE ->
                call -> StoreCall.SUCCEED.matches(call) ? asOwner(truth, call).proceed() : call.proceed();
            case NO_ISOLATION ->
                replacingArgument(
                        StoreCall.RECOVER,
                        1,
                        (call, rule) -> Sabotage.<DeathEvidence, Optional<DeathDecision>>rule(rule)
                                .andThen(decision -> decision.map(Sabotage::withoutIsolation)));
            case NO_COUNT ->
                inAdmissions(rule -> (kind, candidates) -> rule.apply(
                        kind.limits().order() == KeyOrder.ANY
                                ? new KindState(kind.now(), kind.limits(), kind.onTrial(), Map.of())
                                : kind,
                        candidates));
            case NO_ORDER, NO_RATE ->
                inAdmissions(rule -> (kind, candidates) -> rule.apply(kind, new WrongCandidates(candidates, this)));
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

    private static StoreInterceptor inAdmissions(UnaryOperator<AdmissionRule> change) {
        return replacingArgument(StoreCall.ADMIT, 2, (call, rule) -> change.apply((AdmissionRule) rule));
    }

    private record WrongCandidates(Candidates real, Sabotage sabotage) implements Candidates {
        @Override
        public List<Candidate> outsideBacklog(List<String> queues) {
            return real.outsideBacklog(queues);
        }

        @Override
        public List<Candidate> heads(String queue, long afterFlow, int limit) {
            return real.heads(queue, afterFlow, limit).stream()
                    .map(head -> sabotage == NO_ORDER
                            ? new Candidate(head.claim(), head.flow(), head.lane(), 0, false)
                            : head)
                    .toList();
        }

        @Override
        public List<Candidate> backlog(String queue, List<Long> flows, int each) {
            return real.backlog(queue, flows, each);
        }

        @Override
        public Map<Long, RateWindow> windows(Collection<Long> flows) {
            return sabotage == NO_RATE ? Map.of() : real.windows(flows);
        }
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
                                transition.events())
                        : transition)
                .toList();
        return new DeathDecision(
                decision.evidence(), decision.cause(), transitions, decision.kinds(), decision.culprits());
    }

    private static Transition withoutReset(Transition transition) {
        TaskCounters before = transition.task().counters();
        TaskCounters after = transition.counters();
        return new Transition(
                transition.task(),
                new TaskCounters(
                        after.attempts(),
                        after.failures(),
                        after.quarantines(),
                        before.interruptions(),
                        false,
                        before.evidence()),
                transition.to() instanceof Transition.Waiting to
                        ? new Transition.Waiting(Lane.AHEAD, to.dueIn(), to.reason(), 0)
                        : transition.to(),
                transition.events());
    }

    @SuppressWarnings("unchecked")
    private static <T, R> Function<T, R> rule(Object argument) {
        return (Function<T, R>) argument;
    }
}
