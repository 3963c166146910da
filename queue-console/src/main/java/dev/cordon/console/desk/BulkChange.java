package dev.cordon.console.desk;

import dev.cordon.Changes;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * An action on the tasks of a query, made a page at a time so that it can show its progress.
 *
 * @param newest the newest task when it was planned: what is enqueued while the operator thinks is left alone
 */
public record BulkChange(WorkQueue queue, Action action, TaskQuery query, long newest) {
    private static final int PAGE = 1000;
    private static final int SAMPLE = 10;

    public BulkChange {
        if (action.reach(query).isEmpty()) {
            throw new IllegalArgumentException(action.scope() + " The filter names other states.");
        }
    }

    public static BulkChange plan(WorkQueue queue, Action action, TaskQuery query) {
        return new BulkChange(
                queue,
                action,
                query,
                new Stretches(queue, query)
                        .before(Long.MAX_VALUE)
                        .map(Stretches.Stretch::last)
                        .orElse(0L));
    }

    /**
     * The dry run.
     *
     * @param goOn asked now and then, with the count so far
     */
    public Preview preview(LongPredicate goOn) {
        long count = 0;
        List<TaskStatus> first = new ArrayList<>();
        Optional<Stretches.Stretch> stretch = stretchAfter(0);
        for (boolean going = true; going && stretch.isPresent(); going = goOn.test(count)) {
            TaskSelection tasks = stretch.get().of(reached().select(queue));
            long here = tasks.count();
            if (here > 0 && first.size() < SAMPLE) {
                first.addAll(tasks.list(SAMPLE - first.size()));
            }
            count += here;
            stretch = stretchAfter(stretch.get().last());
        }
        return new Preview(count, stretch.isEmpty(), first);
    }

    /** Such as {@code 3 failed tasks of kind "mail"}. */
    public String describe(Preview preview) {
        Set<TaskState> states = action.reach(query);
        String noun = states.size() == 1 || !query.states().isEmpty() ? Action.either(states) + " task" : "task";
        return (preview.complete() ? Words.count(preview.count(), noun) : "all " + noun + "s") + query.conditions();
    }

    /** Changes the next page. The delay is how long to postpone by, and the other actions ignore it. */
    public Result step(Result sofar, Duration delay) {
        Stretches.Stretch stretch = stretchAfter(sofar.lastId()).orElse(null);
        if (stretch == null) {
            return new Result(newest, sofar.changed(), sofar.conflicts(), true);
        }
        TaskSelection tasks = reached().select(queue);
        long[] page =
                stretch.of(tasks).list(PAGE).stream().mapToLong(TaskStatus::id).toArray();
        Changes changes = action.apply(tasks.withId(page), delay);
        long last = page.length == PAGE ? page[PAGE - 1] : stretch.last();
        return new Result(
                last,
                sofar.changed() + changes.count(),
                sofar.conflicts() + changes.keyConflicts().size(),
                last == newest);
    }

    public String summary(Result result) {
        String done = "%s %s.".formatted(action.done(), Words.count(result.changed(), "task"));
        if (result.conflicts() > 0) {
            return ("%s %s stayed failed: another task has taken the key or the schedule, or the schedule is gone."
                            + " If the work is still needed, enqueue it as a new task."
                            + " If a failed task holds up its flow key, delete it to let the later tasks run.")
                    .formatted(done, Words.count(result.conflicts(), "task"));
        }
        return result.changed() == 0 ? "Nothing changed. " + action.scope() + Spelling.doubt(queue, query) : done;
    }

    private TaskQuery reached() {
        return query.withStates(action.reach(query));
    }

    private Optional<Stretches.Stretch> stretchAfter(long id) {
        return new Stretches(queue, reached()).after(id, newest);
    }

    /** What matches. Unless it is complete, the count was broken off. */
    public record Preview(long count, boolean complete, List<TaskStatus> first) {}

    /** How far a change has come. */
    public record Result(long lastId, long changed, long conflicts, boolean finished) {
        public static final Result START = new Result(0, 0, 0, false);
    }
}
