package dev.cordon.worker.step;

import dev.cordon.Child;
import dev.cordon.Children;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.StepStatus;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.encoding.TaskEncoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.StoredChild;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.util.Printable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Starts the children of a run's task, and waits for them. */
public record ChildSteps(
        StepOwner owner, TaskKind<?> kind, HandlerStore store, TaskEncoder encoder, WorkSteps work, WaitSteps waits) {

    /** See {@link Run#start}. */
    public Children start(String name, List<? extends Task<?>> tasks) {
        StepList.Reached reached = work.reach(name, StepStatus.Type.CHILDREN, null);
        if (reached.done() == null) {
            try {
                requireAllowed(name, tasks);
                if (!encoder.enqueue(
                        tasks,
                        encoded -> store.startChildren(
                                owner.writerUnlessStopping(), owner.run(), name, reached.number(), encoded))) {
                    throw owner.refusal();
                }
            } catch (RuntimeException e) {
                work.list().release(name);
                throw e;
            }
        }
        return new Started(this, name);
    }

    private void requireAllowed(String name, List<? extends Task<?>> tasks) {
        String step = "Step " + Printable.quoted(name);
        if (tasks.size() > Children.MAX_TASKS) {
            throw new PermanentFailure(
                    "%s starts %s children; the limit is %s. Give each child more work, or use a batch."
                            .formatted(step, tasks.size(), Children.MAX_TASKS));
        }
        for (Task<?> task : tasks) {
            if (task.uniqueKey().isPresent()) {
                throw new PermanentFailure(
                        step
                                + " starts a child with a unique key, which another task may have. Remove the key: a child is started exactly once.");
            }
            if (kind.limits().order() != KeyOrder.ANY && task.kind().name().equals(kind.name())) {
                throw new PermanentFailure(
                        step
                                + " starts a child of the task's own kind, which runs in order, so the two could wait for each other. Use another kind.");
            }
        }
    }

    /** The children of one step. Its waits are steps too, named after it. */
    private static final class Started implements Children {
        private final ChildSteps steps;
        private final String name;
        private @Nullable Map<Long, StoredChild> lastRead;
        private boolean allEnded;
        private int taken;

        Started(ChildSteps steps, String name) {
            this.steps = steps;
            this.name = name;
        }

        @Override
        public synchronized List<Long> ids() {
            return List.copyOf(known().keySet());
        }

        @Override
        public synchronized List<Child> awaitAll() {
            if (!allEnded) {
                await(
                        name + " (all)",
                        StepStatus.Type.ALL_CHILDREN,
                        step -> known().values().stream().allMatch(Started::hasEnded));
                allEnded = true;
            }
            return known().values().stream().map(this::view).toList();
        }

        @Override
        public synchronized Optional<Child> awaitAny() {
            if (taken == known().size()) {
                return Optional.empty();
            }
            StoredStep wait = await(
                    "%s (%s)".formatted(name, taken + 1), StepStatus.Type.ANY_CHILD, step -> hasEnded(childOf(step)));
            taken++;
            return Optional.of(view(childOf(wait)));
        }

        /** It waits again if an operator has retried a child since the wait ended. */
        private StoredStep await(String wait, StepStatus.Type type, Predicate<StoredStep> isOver) {
            while (true) {
                StoredStep step = steps.waits.pass(wait, type, null, List.of(), name, isOver);
                if (isOver.test(step)) {
                    return step;
                }
                read();
                if (isOver.test(step)) {
                    return step;
                }
                steps.work.list().release(wait);
            }
        }

        private StoredChild childOf(StoredStep wait) {
            return Objects.requireNonNull(known().get(wait.childId()));
        }

        private Map<Long, StoredChild> known() {
            return lastRead == null ? read() : lastRead;
        }

        private Map<Long, StoredChild> read() {
            Map<Long, StoredChild> children = new LinkedHashMap<>();
            steps.store.children(steps.owner.run().task(), name).forEach(child -> children.put(child.id(), child));
            lastRead = children;
            return children;
        }

        private static boolean hasEnded(StoredChild child) {
            return child.state() == TaskState.SUCCEEDED
                    || child.state() == TaskState.FAILED
                    || child.state() == TaskState.CANCELLED;
        }

        private Child view(StoredChild child) {
            return new EndedChild(child, name, steps.encoder.encoder());
        }
    }
}
