package dev.cordon.it.race;

import static dev.cordon.it.race.Ledger.Write.Type.CANCELLED;
import static dev.cordon.it.race.Ledger.Write.Type.DELETED;
import static dev.cordon.it.race.Ledger.Write.Type.FAILED;
import static dev.cordon.it.race.Ledger.Write.Type.SUCCEEDED;

import dev.cordon.BatchStatus;
import dev.cordon.it.race.Evidence.Stored;
import dev.cordon.it.race.Job.Role;
import dev.cordon.it.race.Ledger.Receipt;
import dev.cordon.it.race.Ledger.Write;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What every round must show. Calls whose transactions overlap may take effect in either order. */
enum Check {
    /** A replaced payload runs neither beside its replacement nor after it. */
    REPLACED_IN_ORDER {
        @Override
        Stream<?> violations(Evidence evidence) {
            return pairs(
                    evidence.executions(),
                    (old, next) -> !old.span().precedes(next.span()) && evidence.isReplacedBy(old.job(), next.job()));
        }
    },

    /** Every committed payload has succeeded, unless it was replaced, or a committed call cancelled or deleted it. */
    NOTHING_LOST {
        @Override
        Stream<?> violations(Evidence evidence) {
            return evidence.stored()
                    .filter(stored -> !hasSucceeded(evidence, stored))
                    .filter(stored ->
                            evidence.stored().noneMatch(later -> evidence.isReplacedBy(stored.job(), later.job())))
                    .filter(stored -> evidence.effective(Action.CANCEL, Action.DELETE, Action.CANCEL_BATCH)
                            .noneMatch(removal -> !removal.span().precedes(stored.span())
                                    && evidence.targetsOf(stored)
                                            .contains(removal.call().target())));
        }
    },

    /** No payload runs that was rolled back, refused or turned away. */
    ONLY_COMMITTED_RUNS {
        @Override
        Stream<?> violations(Evidence evidence) {
            List<Job> committed = evidence.effective(Action.values())
                    .flatMap(receipt -> receipt.call().job().stream())
                    .toList();
            return evidence.executions().stream().filter(run -> !committed.contains(run.job()));
        }
    },

    /** A task, a unique key, a schedule and a strict flow key each have one run at a time. */
    ONE_RUN_AT_A_TIME {
        @Override
        Stream<?> violations(Evidence evidence) {
            return pairs(
                    evidence.executions(),
                    (one, other) -> one.span().overlaps(other.span())
                            && (one.task() == other.task() || excludeEachOther(one.job(), other.job())));
        }
    },

    /** A task succeeds only by a run that succeeded, always by a committed {@code complete()}, and does not run afterwards. */
    SUCCEEDS_ONCE {
        @Override
        Stream<?> violations(Evidence evidence) {
            return Stream.of(
                            evidence.writes().stream()
                                    .filter(write -> write.type() == SUCCEEDED)
                                    .filter(write -> evidence.runsOf(write.task())
                                            .noneMatch(run -> run.ending().isSuccess())),
                            evidence.executions().stream()
                                    .filter(run -> run.ending() == Ending.COMPLETE)
                                    .filter(run -> evidence.writes(run.task(), SUCCEEDED)
                                                    .count()
                                            != 1),
                            pairs(
                                    evidence.executions(),
                                    (first, next) -> first.task() == next.task()
                                            && first.ending().isSuccess()
                                            && first.span().precedes(next.span())))
                    .flatMap(found -> found);
        }
    },

    /** After a cancellation has committed, one run of the task may still end. After a deletion, none may. */
    REMOVAL_HOLDS {
        @Override
        Stream<?> violations(Evidence evidence) {
            return evidence.effective(Action.CANCEL, Action.DELETE).filter(removal -> {
                long laterRuns = evidence.executions().stream()
                        .filter(run ->
                                Call.task(run.task()).equals(removal.call().target()))
                        .filter(run -> run.span().to() > removal.span().to())
                        .count();
                return laterRuns > (removal.call().action() == Action.CANCEL ? 1 : 0);
            });
        }
    },

    /** A strict task does not start while one that was committed before it has a run to come. */
    STRICT_ORDER {
        @Override
        Stream<?> violations(Evidence evidence) {
            return pairs(
                    evidence.stored()
                            .filter(stored -> stored.added() && stored.job().strict())
                            .toList(),
                    (first, second) -> first.span().precedes(second.span())
                            && evidence.runsOf(second.task())
                                    .anyMatch(early -> evidence.runsOf(first.task())
                                            .anyMatch(late -> early.span().precedes(late.span()))));
        }
    },

    /** Each batch has one follow-up, which was stored after its tasks had ended, and counts those tasks as they ended. */
    BATCHES_ADD_UP {
        @Override
        Stream<?> violations(Evidence evidence) {
            List<Job> followUps = evidence.effective(Action.CREATE_BATCH)
                    .map(receipt -> receipt.call().job().orElseThrow())
                    .toList();
            if (followUps.size() != evidence.batches().size()) {
                return Stream.of(List.of(followUps, evidence.batches()));
            }
            return evidence.batches().stream()
                    .filter(batch -> followUps.stream()
                            .noneMatch(followUp ->
                                    followUp.batch().equals(batch.name()) && addsUp(evidence, batch, followUp)));
        }
    },

    /** The schedule exists, has its payload and is paused as one of the last committed calls left it. */
    LAST_SCHEDULE_CHANGE_HOLDS {
        @Override
        Stream<?> violations(Evidence evidence) {
            List<Call> definitions = last(evidence, Action.DECLARE_SCHEDULE, Action.DELETE_SCHEDULE);
            List<Call> pauses = last(evidence, Action.PAUSE_SCHEDULE, Action.RESUME_SCHEDULE, Action.DELETE_SCHEDULE);
            boolean defined = definitions.isEmpty()
                    ? evidence.schedule().isEmpty()
                    : definitions.stream().anyMatch(call -> call.job().equals(evidence.lastTick()));
            boolean paused = evidence.schedule()
                    .map(schedule -> pauses.isEmpty()
                            ? !schedule.paused()
                            : pauses.stream()
                                    .anyMatch(call -> (call.action() == Action.PAUSE_SCHEDULE) == schedule.paused()))
                    .orElse(true);
            return defined && paused
                    ? Stream.empty()
                    : Stream.of(List.of(evidence.schedule(), evidence.lastTick(), definitions, pauses));
        }
    };

    abstract Stream<?> violations(Evidence evidence);

    private static <T> Stream<List<T>> pairs(List<T> all, BiPredicate<T, T> wrong) {
        return all.stream()
                .flatMap(one -> all.stream()
                        .filter(other -> !one.equals(other) && wrong.test(one, other))
                        .map(other -> List.of(one, other)));
    }

    private static boolean hasSucceeded(Evidence evidence, Stored stored) {
        return evidence.writes(stored.task(), SUCCEEDED).findAny().isPresent()
                && evidence.runsOf(stored.task())
                        .anyMatch(run ->
                                run.job().equals(stored.job()) && run.ending().isSuccess());
    }

    private static boolean excludeEachOther(Job one, Job other) {
        return (one.strict() && other.strict())
                || (one.role() == Role.TICK && other.role() == Role.TICK)
                || (!one.key().isEmpty() && one.kindAndKey().equals(other.kindAndKey()));
    }

    private static boolean addsUp(Evidence evidence, BatchStatus batch, Job followUp) {
        List<Write> stored = evidence.writesOf(followUp).toList();
        if (stored.size() != 1) {
            return false;
        }
        List<Write> joined = evidence.writes().stream()
                .filter(write -> batch.name().equals(write.batch()))
                .toList();
        boolean allJoined = evidence.stored()
                .filter(added -> added.added() && added.job().batch().equals(batch.name()))
                .allMatch(added -> joined.stream().anyMatch(member -> member.task() == added.task()));
        List<List<Write.Type>> endings = joined.stream()
                .map(member -> evidence.writes(member.task(), SUCCEEDED, FAILED, CANCELLED, DELETED)
                        .filter(write -> write.place() > member.place()
                                && write.place() < stored.get(0).place())
                        .map(Write::type)
                        .toList())
                .toList();
        // A task that failed and was then deleted counts as cancelled if it was retried in between, and otherwise as
        // failed.
        return allJoined
                && endings.size() == batch.total()
                && batch.unfinished() == 0
                && endings.stream().noneMatch(List::isEmpty)
                && batch.succeeded() == count(endings, types -> types.contains(SUCCEEDED))
                && batch.failed() >= count(endings, types -> Set.copyOf(types).equals(Set.of(FAILED)))
                && batch.failed() <= count(endings, types -> types.contains(FAILED));
    }

    private static <T> long count(List<T> all, Predicate<T> wanted) {
        return all.stream().filter(wanted).count();
    }

    /** The calls with these actions that no other such call followed. */
    private static List<Call> last(Evidence evidence, Action... actions) {
        return evidence.effective(actions)
                .filter(call -> evidence.effective(actions)
                        .noneMatch(later -> call.span().precedes(later.span())))
                .map(Receipt::call)
                .toList();
    }
}
