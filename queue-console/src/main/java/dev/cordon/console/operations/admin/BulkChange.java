package dev.cordon.console.operations.admin;

import dev.cordon.ChangePreview;
import dev.cordon.Changes;
import dev.cordon.StoreException;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.console.operations.query.SpellingHints;
import dev.cordon.console.text.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Changes the tasks of a plan that still match its query, one page at a time. It takes each page out of the plan, so no task
 * is changed twice. Not safe for use by several threads.
 */
public final class BulkChange {
    private final ChangePlan plan;
    private long changed;
    private long toldToStop;
    private long unknown;
    private boolean failed;

    public BulkChange(ChangePlan plan) {
        this.plan = plan;
    }

    /**
     * Changes further tasks. After a {@link StoreException} it changes no more, and the summary says what is known.
     *
     * @param shouldContinue called after each page, with the number changed so far
     * @throws IllegalArgumentException if the plan is not complete
     */
    public void applyWhile(LongPredicate shouldContinue) {
        if (!plan.isComplete()) {
            throw new IllegalArgumentException("The tasks have not all been counted. Nothing changed.");
        }
        try {
            for (boolean continuing = true; continuing && !isFinished(); continuing = shouldContinue.test(changed)) {
                applyNextPage();
            }
        } catch (StoreException e) {
            failed = true;
            throw e;
        }
    }

    private void applyNextPage() {
        long[] page = plan.ids.first();
        TaskSelection all = plan.queue().tasks();
        List<ChangePreview> previews = all.withId(page).preview(plan.change(), page.length);
        // Only now, so that the summary still counts the page if the preview fails.
        plan.ids.remove();
        plan.skipped.add(SkippedTasks.GONE, page.length - previews.size());
        List<ChangePreview> accepted = plan.skipped.addRefused(previews);
        if (accepted.isEmpty()) {
            return;
        }
        long[] ids = accepted.stream().mapToLong(ChangePreview::taskId).toArray();
        unknown = ids.length;
        Changes changes = plan.selection().withId(ids).apply(plan.change());
        if (plan.action() == TaskAction.CANCEL) {
            // A task may have started since the preview, or stopped since the change.
            long runningBefore = accepted.stream()
                    .filter(task -> task.state() == TaskState.RUNNING)
                    .count();
            long runningAfter =
                    plan.selection().withId(ids).inState(TaskState.RUNNING).count();
            toldToStop += Math.min(changes.count(), Math.max(runningBefore, runningAfter));
        }
        unknown = 0;
        changed += changes.count();
        plan.skipped.addConflicts(changes.keyConflicts().size());
        plan.skipped.add(
                SkippedTasks.CHANGED,
                ids.length - changes.count() - changes.keyConflicts().size());
    }

    public String summary() {
        List<String> sentences = new ArrayList<>();
        if (changed > toldToStop) {
            sentences.add("%s %s.".formatted(plan.action().pastTense(), Formats.count(changed - toldToStop, "task")));
        }
        if (toldToStop > 0) {
            sentences.add("Told %s to stop. A run ends only when its handler returns."
                    .formatted(Formats.count(toldToStop, "running task")));
        }
        if (changed > 0) {
            plan.childrenNote().ifPresent(sentences::add);
        } else if (unknown == 0) {
            sentences.add("Nothing changed.");
        }
        if (unknown > 0) {
            sentences.add("It is not known whether %s changed."
                    .formatted(Formats.count(unknown, changed > 0 ? "more task" : "task")));
        }
        if (failed && plan.ids.size() > 0) {
            sentences.add("It stopped before the last %s.".formatted(Formats.count(plan.ids.size(), "task")));
        }
        sentences.addAll(plan.skipped.describe("Skipped"));
        if (plan.count() == 0 && plan.skipped.conflicts() == 0) {
            sentences.add(TaskAction.describeScope(plan.change()) + SpellingHints.forQuery(plan.queue(), plan.query()));
        }
        return String.join(" ", sentences);
    }

    public ChangePlan plan() {
        return plan;
    }

    /** Whether it has begun to change tasks. */
    public boolean isStarted() {
        return plan.ids.size() < plan.count();
    }

    public boolean isFinished() {
        return failed || plan.ids.size() == 0;
    }

    public long changed() {
        return changed;
    }

    public long skipped() {
        return plan.skipped.total();
    }

    /** How many failed tasks were not retried because of their key or their schedule. */
    public long conflicts() {
        return plan.skipped.conflicts();
    }
}
