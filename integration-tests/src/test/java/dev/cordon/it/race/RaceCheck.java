package dev.cordon.it.race;

import static dev.cordon.it.race.RaceLedger.Write.Type.CANCELLED;
import static dev.cordon.it.race.RaceLedger.Write.Type.DELETED;
import static dev.cordon.it.race.RaceLedger.Write.Type.FAILED;
import static dev.cordon.it.race.RaceLedger.Write.Type.SUCCEEDED;

import dev.cordon.BatchStatus;
import dev.cordon.it.race.RaceLedger.Receipt;
import dev.cordon.it.race.RaceLedger.Write;
import dev.cordon.it.race.RacePayload.Role;
import dev.cordon.it.race.RoundResults.Stored;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The checks that every round must pass. Calls whose transactions overlap may take effect in either order. */
enum RaceCheck {
    /** A replaced payload runs neither beside its replacement nor after it. */
    REPLACED_IN_ORDER {
        @Override
        Stream<?> violations(RoundResults results) {
            return pairs(
                    results.executions(),
                    (old, next) ->
                            !old.span().precedes(next.span()) && results.isReplacedBy(old.payload(), next.payload()));
        }
    },

    /** Every committed payload has succeeded, unless it was replaced, or a committed call cancelled or deleted it. */
    NOTHING_LOST {
        @Override
        Stream<?> violations(RoundResults results) {
            return results.stored()
                    .filter(stored -> !hasSucceeded(results, stored))
                    .filter(stored -> results.stored()
                            .noneMatch(later -> results.isReplacedBy(stored.payload(), later.payload())))
                    .filter(stored -> results.effective(Action.CANCEL, Action.DELETE, Action.CANCEL_BATCH)
                            .noneMatch(removal -> !removal.span().precedes(stored.span())
                                    && results.targetsOf(stored)
                                            .contains(removal.call().target())));
        }
    },

    /** No payload runs that was rolled back, refused or turned away. */
    ONLY_COMMITTED_RUNS {
        @Override
        Stream<?> violations(RoundResults results) {
            List<RacePayload> committed = results.effective(Action.values())
                    .flatMap(receipt -> receipt.call().payload().stream())
                    .toList();
            return results.executions().stream().filter(run -> !committed.contains(run.payload()));
        }
    },

    /** A task, a unique key, a schedule and a strict flow key each have one run at a time. */
    ONE_RUN_AT_A_TIME {
        @Override
        Stream<?> violations(RoundResults results) {
            return pairs(
                    results.executions(),
                    (one, other) -> one.span().overlaps(other.span())
                            && (one.task() == other.task() || excludeEachOther(one.payload(), other.payload())));
        }
    },

    /** A task succeeds only by a run that succeeded, always by a committed {@code complete()}, and does not run afterwards. */
    SUCCEEDS_ONCE {
        @Override
        Stream<?> violations(RoundResults results) {
            return Stream.of(
                            results.writes().stream()
                                    .filter(write -> write.type() == SUCCEEDED)
                                    .filter(write -> results.runsOf(write.task())
                                            .noneMatch(run -> run.ending().isSuccess())),
                            results.executions().stream()
                                    .filter(run -> run.ending() == Ending.COMPLETE)
                                    .filter(run -> results.writes(run.task(), SUCCEEDED)
                                                    .count()
                                            != 1),
                            pairs(
                                    results.executions(),
                                    (first, next) -> first.task() == next.task()
                                            && first.ending().isSuccess()
                                            && first.span().precedes(next.span())))
                    .flatMap(found -> found);
        }
    },

    /** After a cancellation has committed, one run of the task may still end. After a deletion, none may. */
    REMOVAL_LASTS {
        @Override
        Stream<?> violations(RoundResults results) {
            return results.effective(Action.CANCEL, Action.DELETE).filter(removal -> {
                long laterRuns = results.executions().stream()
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
        Stream<?> violations(RoundResults results) {
            return pairs(
                    results.stored()
                            .filter(stored -> stored.added() && stored.payload().strict())
                            .toList(),
                    (first, second) -> first.span().precedes(second.span())
                            && results.runsOf(second.task())
                                    .anyMatch(early -> results.runsOf(first.task())
                                            .anyMatch(late -> early.span().precedes(late.span()))));
        }
    },

    /** Each end of a batch has one follow-up, stored after its tasks had ended. The batch counts those tasks as they ended. */
    BATCHES_ADD_UP {
        @Override
        Stream<?> violations(RoundResults results) {
            List<RacePayload> followUps = results.effective(Action.CREATE_BATCH)
                    .map(receipt -> receipt.call().payload().orElseThrow())
                    .toList();
            if (followUps.size() != results.batches().size()) {
                return Stream.of(List.of(followUps, results.batches()));
            }
            return results.batches().stream()
                    .filter(batch -> followUps.stream()
                            .noneMatch(followUp ->
                                    followUp.batch().equals(batch.name()) && addsUp(results, batch, followUp)));
        }
    },

    /** The schedule exists, has its payload and is paused as one of the last committed calls left it. */
    LAST_SCHEDULE_CHANGE_WINS {
        @Override
        Stream<?> violations(RoundResults results) {
            List<Call> definitions = last(results, Action.DECLARE_SCHEDULE, Action.DELETE_SCHEDULE);
            List<Call> pauses = last(results, Action.PAUSE_SCHEDULE, Action.RESUME_SCHEDULE, Action.DELETE_SCHEDULE);
            boolean defined = definitions.isEmpty()
                    ? results.schedule().isEmpty()
                    : definitions.stream().anyMatch(call -> call.payload().equals(results.lastTick()));
            boolean paused = results.schedule()
                    .map(schedule -> pauses.isEmpty()
                            ? !schedule.paused()
                            : pauses.stream()
                                    .anyMatch(call -> (call.action() == Action.PAUSE_SCHEDULE) == schedule.paused()))
                    .orElse(true);
            return defined && paused
                    ? Stream.empty()
                    : Stream.of(List.of(results.schedule(), results.lastTick(), definitions, pauses));
        }
    };

    abstract Stream<?> violations(RoundResults results);

    private static <T> Stream<List<T>> pairs(List<T> all, BiPredicate<T, T> wrong) {
        return all.stream()
                .flatMap(one -> all.stream()
                        .filter(other -> !one.equals(other) && wrong.test(one, other))
                        .map(other -> List.of(one, other)));
    }

    private static boolean hasSucceeded(RoundResults results, Stored stored) {
        return results.writes(stored.task(), SUCCEEDED).findAny().isPresent()
                && results.runsOf(stored.task())
                        .anyMatch(run -> run.payload().equals(stored.payload())
                                && run.ending().isSuccess());
    }

    private static boolean excludeEachOther(RacePayload one, RacePayload other) {
        return (one.strict() && other.strict())
                || (one.role() == Role.TICK && other.role() == Role.TICK)
                || (!one.key().isEmpty() && one.kindAndKey().equals(other.kindAndKey()));
    }

    private static boolean addsUp(RoundResults results, BatchStatus batch, RacePayload followUp) {
        List<Write> stored = results.writesOf(followUp).toList();
        if (stored.isEmpty()) {
            return false;
        }
        List<Write> joined = results.writes().stream()
                .filter(write -> batch.name().equals(write.batch()))
                .toList();
        boolean allJoined = results.stored()
                .filter(added -> added.added() && added.payload().batch().equals(batch.name()))
                .allMatch(added -> joined.stream().anyMatch(member -> member.task() == added.task()));
        long lastEnd = stored.get(stored.size() - 1).place();
        List<List<Write.Type>> endings = joined.stream()
                .map(member -> endings(results, member, member.place(), lastEnd))
                .toList();
        // A task that failed and was then deleted counts as cancelled if it was retried in between, and otherwise as
        // failed.
        return allJoined
                && onlyRetriesReopened(results, joined, stored)
                && endings.size() == batch.total()
                && batch.unfinished() == 0
                && endings.stream().noneMatch(List::isEmpty)
                && batch.succeeded() == count(endings, types -> types.contains(SUCCEEDED))
                && batch.failed() >= count(endings, types -> Set.copyOf(types).equals(Set.of(FAILED)))
                && batch.failed() <= count(endings, types -> types.contains(FAILED));
    }

    /** Each follow-up but the last came after its tasks had ended, and one of them had failed and ended again before the next. */
    private static boolean onlyRetriesReopened(RoundResults results, List<Write> members, List<Write> followUps) {
        return IntStream.range(1, followUps.size()).allMatch(index -> {
            long end = followUps.get(index - 1).place();
            long nextEnd = followUps.get(index).place();
            List<Write> earlier =
                    members.stream().filter(member -> member.place() < end).toList();
            return earlier.stream()
                            .noneMatch(member -> endings(results, member, member.place(), end)
                                    .isEmpty())
                    && earlier.stream()
                            .anyMatch(member -> endings(results, member, member.place(), end)
                                            .contains(FAILED)
                                    && !endings(results, member, end, nextEnd).isEmpty());
        });
    }

    private static List<Write.Type> endings(RoundResults results, Write member, long after, long before) {
        return results.writes(member.task(), SUCCEEDED, FAILED, CANCELLED, DELETED)
                .filter(write -> write.place() > after && write.place() < before)
                .map(Write::type)
                .toList();
    }

    private static <T> long count(List<T> all, Predicate<T> wanted) {
        return all.stream().filter(wanted).count();
    }

    /** The calls with these actions that no other such call followed. */
    private static List<Call> last(RoundResults results, Action... actions) {
        return results.effective(actions)
                .filter(call -> results.effective(actions)
                        .noneMatch(later -> call.span().precedes(later.span())))
                .map(Receipt::call)
                .toList();
    }
}
