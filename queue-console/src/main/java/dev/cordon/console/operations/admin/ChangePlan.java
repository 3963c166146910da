package dev.cordon.console.operations.admin;

import dev.cordon.ChangePreview;
import dev.cordon.TaskChange;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.IdRanges;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds the tasks that a change would apply to, one page at a time, and keeps their ids. A {@link BulkChange} then changes
 * those and no others. Not safe for use by several threads.
 */
public final class ChangePlan {
    private static final int PAGE_SIZE = 1000;
    private static final int SAMPLE_SIZE = 10;
    private static final int MAX_PARENTS_CHECKED = 20;
    private static final long MAX_TASKS = 10_000_000;
    private static final int BYTES_PER_NAMED_ID = 32;
    private static final Set<TaskState> UNFINISHED = new TaskChange.Cancel().states();

    private final WorkQueue queue;
    private final TaskChange change;
    private final TaskQuery query;
    private final Set<TaskState> states;
    private final List<Long> namedIds;
    private final long newestId;
    final IdPages ids = new IdPages();
    final SkippedTasks skipped = new SkippedTasks();
    private final List<Long> sample = new ArrayList<>();
    private final List<Long> unfinished = new ArrayList<>();
    private long count;
    private long running;
    private int pagesWithFailedTasks;
    private long children;
    private long lastId;
    private int namedIdsRead;
    private boolean complete;

    /** @throws IllegalArgumentException if the query names only states that the change does not apply to */
    public ChangePlan(WorkQueue queue, TaskChange change, TaskQuery query) {
        this.queue = queue;
        this.change = change;
        this.query = query;
        this.states = TaskAction.targetStates(change, query);
        if (states.isEmpty()) {
            throw new IllegalArgumentException(TaskAction.describeScope(change) + " The filter names other states.");
        }
        this.namedIds = query.ids().stream().distinct().sorted().toList();
        this.newestId = queue.tasks().list(TaskSelection.Order.NEWEST, 1).stream()
                .mapToLong(TaskStatus::id)
                .findAny()
                .orElse(0);
    }

    /**
     * Counts further, without changing any task.
     *
     * @param shouldContinue called after each page, with the count so far
     */
    public ChangePlan countWhile(LongPredicate shouldContinue) {
        for (boolean continuing = true; continuing && !complete; continuing = shouldContinue.test(count)) {
            boolean last = namedIds.isEmpty() ? countNextMatches() : countNextNamed();
            if (count > MAX_TASKS) {
                throw new IllegalArgumentException("More than %s match. Narrow the filter. Nothing changed."
                        .formatted(Formats.count(MAX_TASKS, "task")));
            }
            if (last) {
                children = countChildren();
                complete = true;
            }
        }
        return this;
    }

    /** Returns whether this was the last page. */
    private boolean countNextMatches() {
        IdRanges.Range range = new IdRanges(queue, query.withStates(states))
                .after(lastId, newestId)
                .orElse(null);
        if (range == null) {
            return true;
        }
        List<ChangePreview> page = range.restrict(selection()).preview(change, PAGE_SIZE);
        add(page);
        // A page is also short if one of its tasks is deleted as it is read, so only an empty one ends the range.
        lastId = page.stream().mapToLong(ChangePreview::taskId).max().orElse(range.last());
        return lastId == newestId;
    }

    private boolean countNextNamed() {
        long[] named = namedIds.subList(namedIdsRead, Math.min(namedIds.size(), namedIdsRead + PAGE_SIZE)).stream()
                .mapToLong(id -> id)
                .toArray();
        List<ChangePreview> page = query.select(queue).withId(named).preview(change, PAGE_SIZE);
        add(page);
        skipped.add(SkippedTasks.GONE, named.length - page.size());
        namedIdsRead += named.length;
        return namedIdsRead == namedIds.size();
    }

    private void add(List<ChangePreview> page) {
        List<ChangePreview> accepted = skipped.addRefused(page);
        ids.add(accepted.stream().map(ChangePreview::taskId).sorted().toList());
        count += accepted.size();
        if (accepted.stream().anyMatch(task -> task.state() == TaskState.FAILED)) {
            pagesWithFailedTasks++;
        }
        for (ChangePreview task : accepted) {
            if (sample.size() < SAMPLE_SIZE) {
                sample.add(task.taskId());
            }
            if (unfinished.size() <= MAX_PARENTS_CHECKED && UNFINISHED.contains(task.state())) {
                unfinished.add(task.taskId());
            }
            if (task.state() == TaskState.RUNNING) {
                running++;
            }
        }
    }

    private long countChildren() {
        if (!action().isIrreversible() || unfinished.size() > MAX_PARENTS_CHECKED) {
            return 0;
        }
        TaskSelection tasks = queue.tasks().inState(UNFINISHED.toArray(TaskState[]::new));
        return unfinished.stream().mapToLong(id -> tasks.childrenOf(id).count()).sum();
    }

    /** Returns a phrase such as {@code retry 3 failed tasks of kind "mail"}. */
    public String describe() {
        String noun =
                states.size() == 1 || !query.states().isEmpty() ? TaskAction.joinWithOr(states) + " task" : "task";
        String phrase = Formats.label(action())
                + (mayOverstate() ? " at most " : " ")
                + Formats.count(count, noun)
                + query.describeConditions();
        if (change instanceof TaskChange.Postpone postpone) {
            return phrase + " for " + Formats.duration(postpone.duration());
        }
        return change instanceof TaskChange.RetryFrom from
                ? phrase + " from step " + Formats.quoted(from.step())
                : phrase;
    }

    /** A preview finds the failed tasks that share a key or a schedule only within its own page. */
    private boolean mayOverstate() {
        return action() == TaskAction.RETRY && pagesWithFailedTasks > 1;
    }

    /** Returns sentences about the running tasks, the children, and the tasks that will not change. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (mayOverstate()) {
            notes.add("Of failed tasks that share a unique key or a schedule, only one is retried.");
        }
        if (running > 0) {
            notes.add(Formats.count(running, "running task") + " will be told to stop.");
        }
        if (action().isIrreversible() && unfinished.size() > MAX_PARENTS_CHECKED) {
            notes.add("If these tasks have unfinished children, those are cancelled too, with their descendants.");
        }
        childrenNote().ifPresent(notes::add);
        notes.addAll(SideEffects.of(this));
        notes.addAll(skipped.describe("Skips"));
        return notes;
    }

    Optional<String> childrenNote() {
        return children == 0
                ? Optional.empty()
                : Optional.of("This also cancels %s, and any descendants."
                        .formatted(Formats.count(children, "unfinished child task")));
    }

    /** Returns a sentence for each task that the query names by id and that will not change. */
    public List<String> describeSkippedIds() {
        return namedIds.stream()
                .flatMap(id -> queue.tasks().withId(id).preview(change, 1).stream()
                        .findAny()
                        .map(task -> task.refusal().stream()
                                .map(refusal -> "Skipping task %s: %s."
                                        .formatted(id, SkippedTasks.reason(refusal, task.state()))))
                        .orElseGet(() -> Stream.of("There is no task %s.".formatted(id))))
                .toList();
    }

    /** Returns the first few tasks that will change. */
    public List<TaskStatus> sample() {
        return sample.isEmpty()
                ? List.of()
                : queue.tasks()
                        .withId(sample.stream().mapToLong(id -> id).toArray())
                        .list(SAMPLE_SIZE);
    }

    /** The tasks that match the query now, in the states that the change applies to. */
    TaskSelection selection() {
        return query.withStates(states).select(queue);
    }

    WorkQueue queue() {
        return queue;
    }

    public TaskChange change() {
        return change;
    }

    public TaskAction action() {
        return TaskAction.of(change);
    }

    public TaskQuery query() {
        return query;
    }

    /** How many tasks will change. It is a lower bound until the plan is complete. */
    public long count() {
        return count;
    }

    /** The counted tasks that a {@link BulkChange} has not yet reached. */
    public LongStream remainingIds() {
        return ids.stream();
    }

    public boolean isComplete() {
        return complete;
    }

    /** Roughly how much memory its ids take. */
    public long bytes() {
        return ids.bytes() + (long) namedIds.size() * BYTES_PER_NAMED_ID;
    }
}
