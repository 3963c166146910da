package dev.cordon.console.desk;

import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/**
 * A page of tasks, newest first, from a search that can be broken off and taken up again.
 *
 * @param next the id to go on before, unless the oldest task was reached
 */
public record Search(List<TaskStatus> tasks, OptionalLong next) {
    /** Searches for as long as {@code goOn}, which is asked now and then with the id that was reached, agrees. */
    public static Search of(WorkQueue queue, TaskQuery query, long before, int limit, LongPredicate goOn) {
        TaskSelection matching = query.select(queue);
        Stretches stretches = new Stretches(queue, query);
        List<TaskStatus> found = new ArrayList<>();
        Optional<Stretches.Stretch> stretch = stretches.before(before);
        while (stretch.isPresent()) {
            found.addAll(stretch.get().of(matching).list(TaskSelection.Order.NEWEST, limit + 1 - found.size()));
            if (found.size() > limit) {
                return new Search(
                        found.subList(0, limit),
                        OptionalLong.of(found.get(limit - 1).id()));
            }
            long reached = stretch.get().first();
            stretch = stretches.before(reached);
            if (stretch.isPresent() && !goOn.test(reached)) {
                return new Search(found, OptionalLong.of(reached));
            }
        }
        return new Search(found, OptionalLong.empty());
    }
}
