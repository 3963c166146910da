package dev.cordon.console.operations.query;

import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/**
 * One page of a search, newest task first. A search can stop early and be resumed.
 *
 * @param resumeBefore the id below which the next page starts, or empty if the oldest task was reached
 * @param resumeAfter the id above which the previous page ends, or empty if this is the first page
 * @param stoppedAt the last id that was searched, if the search stopped before the page was full
 */
public record TaskSearch(
        List<TaskStatus> tasks, OptionalLong resumeBefore, OptionalLong resumeAfter, OptionalLong stoppedAt) {
    /** What a search for text does not cover. */
    public static final String TEXT_LIMIT =
            "The search covers keys, schedules' names, the messages of a task's history, and only the first %s KiB of a payload."
                    .formatted(TaskSelection.SEARCHED_BYTES >> 10);

    private static final OptionalLong NONE = OptionalLong.empty();

    /**
     * Searches downwards until the page is full, or {@code shouldContinue} returns false. That is called between ranges of
     * ids, with the last id searched.
     */
    public static TaskSearch of(
            WorkQueue queue, TaskQuery query, long before, int limit, LongPredicate shouldContinue) {
        TaskSelection matching = query.select(queue);
        IdRanges ranges = new IdRanges(queue, query);
        OptionalLong previous = before == Long.MAX_VALUE ? NONE : OptionalLong.of(Math.max(0, before - 1));
        List<TaskStatus> found = new ArrayList<>();
        Optional<IdRanges.Range> range = ranges.before(before);
        while (range.isPresent()) {
            found.addAll(range.get().restrict(matching).list(TaskSelection.Order.NEWEST, limit + 1 - found.size()));
            if (found.size() > limit) {
                return new TaskSearch(
                        found.subList(0, limit),
                        OptionalLong.of(found.get(limit - 1).id()),
                        previous,
                        NONE);
            }
            long lowestId = range.get().first();
            range = ranges.before(lowestId);
            if (range.isPresent() && !shouldContinue.test(lowestId)) {
                OptionalLong next = OptionalLong.of(lowestId);
                return new TaskSearch(found, next, previous, found.size() < limit ? next : NONE);
            }
        }
        return new TaskSearch(found, NONE, previous, NONE);
    }

    /** Searches upwards, for the page that ends above an id. If too few tasks are left for that, it returns the first page. */
    public static TaskSearch above(
            WorkQueue queue, TaskQuery query, long after, int limit, LongPredicate shouldContinue) {
        TaskSelection matching = query.select(queue);
        IdRanges ranges = new IdRanges(queue, query);
        OptionalLong next = OptionalLong.of(after + 1);
        List<TaskStatus> found = new ArrayList<>();
        Optional<IdRanges.Range> range = ranges.after(after, Long.MAX_VALUE - 1);
        while (range.isPresent()) {
            found.addAll(range.get().restrict(matching).list(TaskSelection.Order.OLDEST, limit + 1 - found.size()));
            if (found.size() > limit) {
                return new TaskSearch(
                        reversed(found.subList(0, limit)),
                        next,
                        OptionalLong.of(found.get(limit - 1).id()),
                        NONE);
            }
            long highestId = range.get().last();
            range = ranges.after(highestId, Long.MAX_VALUE - 1);
            if (range.isPresent() && !shouldContinue.test(highestId)) {
                OptionalLong previous = OptionalLong.of(highestId);
                return new TaskSearch(reversed(found), next, previous, found.size() < limit ? previous : NONE);
            }
        }
        return of(queue, query, Long.MAX_VALUE, limit, shouldContinue);
    }

    /** Like {@link #of}, but returns the previous page if no task is left below the id. */
    public static TaskSearch orPrevious(
            WorkQueue queue, TaskQuery query, long before, int limit, LongPredicate shouldContinue) {
        TaskSearch page = of(queue, query, before, limit, shouldContinue);
        if (!page.tasks.isEmpty() || page.resumeBefore.isPresent() || page.resumeAfter.isEmpty()) {
            return page;
        }
        TaskSearch previous = above(queue, query, page.resumeAfter.getAsLong(), limit, shouldContinue);
        return previous.resumeBefore.equals(OptionalLong.of(before))
                ? new TaskSearch(previous.tasks, NONE, previous.resumeAfter, previous.stoppedAt)
                : previous;
    }

    /** Whether it stopped early on its way to older tasks. */
    public boolean stoppedGoingDown() {
        return stoppedAt.isPresent() && stoppedAt.equals(resumeBefore);
    }

    private static List<TaskStatus> reversed(List<TaskStatus> tasks) {
        List<TaskStatus> copy = new ArrayList<>(tasks);
        Collections.reverse(copy);
        return copy;
    }
}
