package dev.cordon.console.operations.query;

import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/**
 * One page of a search, newest task first. A search can stop early and be resumed.
 *
 * @param resumeBefore the id below which the next page starts, or empty if the oldest task was reached
 */
public record TaskSearch(List<TaskStatus> tasks, OptionalLong resumeBefore) {
    /**
     * Searches until the page is full, or {@code shouldContinue} returns false. That is called between ranges of ids,
     * with the lowest id searched.
     */
    public static TaskSearch of(
            WorkQueue queue, TaskQuery query, long before, int limit, LongPredicate shouldContinue) {
        TaskSelection matching = query.select(queue);
        IdRanges ranges = new IdRanges(queue, query);
        List<TaskStatus> found = new ArrayList<>();
        Optional<IdRanges.Range> range = ranges.before(before);
        while (range.isPresent()) {
            found.addAll(range.get().restrict(matching).list(TaskSelection.Order.NEWEST, limit + 1 - found.size()));
            if (found.size() > limit) {
                return new TaskSearch(
                        found.subList(0, limit),
                        OptionalLong.of(found.get(limit - 1).id()));
            }
            long lowestId = range.get().first();
            range = ranges.before(lowestId);
            if (range.isPresent() && !shouldContinue.test(lowestId)) {
                return new TaskSearch(found, OptionalLong.of(lowestId));
            }
        }
        return new TaskSearch(found, OptionalLong.empty());
    }
}
