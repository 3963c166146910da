package dev.cordon.testkit.simulation;

import dev.cordon.KeyOrder;
import dev.cordon.TaskStatus;
import dev.cordon.spi.AdmissionRule;
import dev.cordon.spi.Candidate;
import dev.cordon.spi.Candidates;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindState;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.RunId;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Scope;
import dev.cordon.spi.Standing;
import dev.cordon.spi.Starts;
import dev.cordon.spi.Verdict;
import dev.cordon.testkit.stage.Wire;
import dev.cordon.testkit.stage.Wire.Call;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Ways to break the queue on purpose, to show that the checkers bite. */
enum Sabotage {
    NONE,

    /** A success is written in the name of whoever holds the task. */
    NO_FENCE,

    /** Suspects go back among other work. */
    NO_ISOLATION,

    /** A failure leaves the count of interruptions as it was. */
    NO_RESET,

    /** The gate of a kind with no order shows no running task. */
    NO_COUNT,

    /** A gate shows no task as behind another. */
    NO_ORDER,

    /** A gate forgets the starts. */
    NO_RATE;

    Wire wire(Facts facts) {
        return switch (this) {
            case NONE -> Wire.DIRECT;
            case NO_FENCE ->
                call -> StoreCall.SUCCEED.matches(call) ? asHolder(facts, call).make() : call.make();
            case NO_ISOLATION ->
                tampering(
                        StoreCall.RECOVER,
                        1,
                        (call, judge) -> Sabotage.<Scene, Optional<Verdict>>rule(judge)
                                .andThen(verdict -> verdict.map(Sabotage::inCompany)));
            case NO_COUNT ->
                inAdmissions(rule -> (kind, candidates) -> rule.apply(
                        kind.limits().order() == KeyOrder.ANY
                                ? new KindState(kind.now(), kind.limits(), kind.onTrial(), Map.of())
                                : kind,
                        candidates));
            case NO_ORDER, NO_RATE ->
                inAdmissions(rule -> (kind, candidates) -> rule.apply(kind, new WrongCandidates(candidates, this)));
            case NO_RESET ->
                tampering(
                        StoreCall.FINISH,
                        2,
                        (call, rule) -> Sabotage.<Entry, Move>rule(rule).andThen(Sabotage::unreset));
        };
    }

    private static Wire tampering(StoreCall method, int argument, BiFunction<Call, Object, Object> change) {
        return call -> {
            if (!method.matches(call)) {
                return call.make();
            }
            Object[] arguments = call.arguments().clone();
            arguments[argument] = change.apply(call, arguments[argument]);
            return new Call(call.role(), call.method(), arguments).make();
        };
    }

    private static Wire inAdmissions(UnaryOperator<AdmissionRule> change) {
        return tampering(StoreCall.ADMIT, 2, (call, rule) -> change.apply((AdmissionRule) rule));
    }

    private record WrongCandidates(Candidates real, Sabotage sabotage) implements Candidates {
        @Override
        public List<Candidate> returned(List<String> queues) {
            return real.returned(queues);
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
        public Map<Long, Starts> starts(Collection<Long> flows) {
            return sabotage == NO_RATE ? Map.of() : real.starts(flows);
        }
    }

    private static Call asHolder(Facts facts, Call call) {
        long task = ((RunId) ((Collection<?>) call.arguments()[1]).iterator().next()).task();
        return Optional.ofNullable(facts.tasks.get(task).status)
                .flatMap(TaskStatus::worker)
                .map(name -> facts.worker(name).registration.id())
                .filter(holder -> !holder.equals(call.arguments()[0]))
                .map(holder -> {
                    List<RunId> runs = facts
                            .stage
                            .store()
                            .openSession(Duration.ZERO)
                            .polls()
                            .survey(holder, new Scope(List.of(), List.of()), List.of(), true)
                            .runs()
                            .stream()
                            .filter(run -> run.task() == task)
                            .toList();
                    return new Call(call.role(), call.method(), new Object[] {holder, runs});
                })
                .orElse(call);
    }

    private static Verdict inCompany(Verdict verdict) {
        List<Move> moves = verdict.moves().stream()
                .map(move ->
                        move.to() instanceof Move.Waiting to && to.lane() == Lane.ALONE && to.reason() == Reason.RETRY
                                ? new Move(
                                        move.task(),
                                        move.standing(),
                                        new Move.Waiting(Lane.AHEAD, to.dueIn(), to.reason(), 0),
                                        move.notes())
                                : move)
                .toList();
        return new Verdict(verdict.scene(), verdict.cause(), moves, verdict.kinds(), verdict.culprits());
    }

    private static Move unreset(Move move) {
        Standing before = move.task().standing();
        Standing after = move.standing();
        return new Move(
                move.task(),
                new Standing(
                        after.attempts(),
                        after.failures(),
                        after.quarantines(),
                        before.interruptions(),
                        false,
                        before.strikes()),
                move.to() instanceof Move.Waiting to
                        ? new Move.Waiting(Lane.AHEAD, to.dueIn(), to.reason(), 0)
                        : move.to(),
                move.notes());
    }

    @SuppressWarnings("unchecked")
    private static <T, R> Function<T, R> rule(Object argument) {
        return (Function<T, R>) argument;
    }
}
