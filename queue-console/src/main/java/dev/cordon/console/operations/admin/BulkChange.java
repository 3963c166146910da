package dev.cordon.console.operations.admin;

import dev.cordon.Changes;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.IdRanges;
import dev.cordon.console.operations.query.SpellingHints;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Applies an action to the tasks of a query, one page at a time, so that the caller can show progress.
 *
 * @param newestId the id of the newest task when the change was planned; tasks enqueued later are not changed
 */
public record BulkChange(WorkQueue queue, TaskAction action, TaskQuery query, long newestId) {
    private static final int PAGE_SIZE = 1000;
    private static final int SAMPLE_SIZE = 10;

    public BulkChange {
        if (action.targetStates(query).isEmpty()) {
            throw new IllegalArgumentException(action.describeScope() + " The filter names other states.");
        }
    }

    public static BulkChange plan(WorkQueue queue, TaskAction action, TaskQuery query) {
        return new BulkChange(
                queue,
                action,
                query,
                new IdRanges(queue, query)
                        .before(Long.MAX_VALUE)
                        .map(IdRanges.Range::last)
                        .orElse(0L));
    }

    /**
     * Counts the matching tasks and lists the first few, without changing any.
     *
     * @param shouldContinue called after each range of ids, with the count so far
     */
    public Preview preview(LongPredicate shouldContinue) {
        long count = 0;
        List<TaskStatus> sample = new ArrayList<>();
        Optional<IdRanges.Range> range = rangeAfter(0);
        for (boolean continuing = true; continuing && range.isPresent(); continuing = shouldContinue.test(count)) {
            TaskSelection tasks = range.get().restrict(targetQuery().select(queue));
            long inRange = tasks.count();
            if (inRange > 0 && sample.size() < SAMPLE_SIZE) {
                sample.addAll(tasks.list(SAMPLE_SIZE - sample.size()));
            }
            count += inRange;
            range = rangeAfter(range.get().last());
        }
        return new Preview(count, range.isEmpty(), sample);
    }

    /** Returns a phrase such as {@code 3 failed tasks of kind "mail"}. */
    public String describe(Preview preview) {
        Set<TaskState> states = action.targetStates(query);
        String noun =
                states.size() == 1 || !query.states().isEmpty() ? TaskAction.joinWithOr(states) + " task" : "task";
        return (preview.complete() ? Formats.count(preview.count(), noun) : "all " + noun + "s")
                + query.describeConditions();
    }

    /** Changes the next page. The delay is how long to postpone by, and the other actions ignore it. */
    public Result applyNextPage(Result previous, Duration delay) {
        IdRanges.Range range = rangeAfter(previous.lastId()).orElse(null);
        if (range == null) {
            return new Result(newestId, previous.changed(), previous.conflicts(), true);
        }
        TaskSelection tasks = targetQuery().select(queue);
        long[] page = range.restrict(tasks).list(PAGE_SIZE).stream()
                .mapToLong(TaskStatus::id)
                .toArray();
        Changes changes = action.apply(tasks.withId(page), delay);
        long last = page.length == PAGE_SIZE ? page[PAGE_SIZE - 1] : range.last();
        return new Result(
                last,
                previous.changed() + changes.count(),
                previous.conflicts() + changes.keyConflicts().size(),
                last == newestId);
    }

    public String summary(Result result) {
        String done = "%s %s.".formatted(action.pastTense(), Formats.count(result.changed(), "task"));
        if (result.conflicts() > 0) {
            return ("%s %s stayed failed: another task has taken the key or the schedule, or the schedule is gone."
                            + " If the work is still needed, enqueue it as a new task."
                            + " If a failed task blocks its flow key, delete it to let the later tasks run.")
                    .formatted(done, Formats.count(result.conflicts(), "task"));
        }
        return result.changed() == 0
                ? "Nothing changed. " + action.describeScope() + SpellingHints.forQuery(queue, query)
                : done;
    }

    private TaskQuery targetQuery() {
        return query.withStates(action.targetStates(query));
    }

    private Optional<IdRanges.Range> rangeAfter(long id) {
        return new IdRanges(queue, targetQuery()).after(id, newestId);
    }

    /** The matching tasks. If it is not complete, counting stopped early and the count is a lower bound. */
    public record Preview(long count, boolean complete, List<TaskStatus> sample) {}

    /** The progress of a change. */
    public record Result(long lastId, long changed, long conflicts, boolean finished) {
        public static final Result START = new Result(0, 0, 0, false);
    }
}
