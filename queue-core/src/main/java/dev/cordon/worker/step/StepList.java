package dev.cordon.worker.step;

import dev.cordon.PermanentFailure;
import dev.cordon.StepStatus;
import dev.cordon.Steps;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.sql.Connection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows a task's stored steps and the names that this run has used, and enforces their limits. Several threads may use it. */
final class StepList {
    private final HandlerStore store;
    private final long taskId;
    private final Map<String, StoredStep> stored = new HashMap<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final Set<String> savedInTransaction = new HashSet<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private boolean unread;
    private int lastNumber;
    private long bytes;

    /**
     * A step that the run has reached.
     *
     * @param done the stored step, if it has finished before
     */
    record Reached(int number, @Nullable StoredStep done) {}

    StepList(HandlerStore store, long taskId, boolean hasSteps) {
        this.store = store;
        this.taskId = taskId;
        this.unread = hasSteps;
    }

    /** Takes a name for this run. It reads on the handler's connection, if there is one, since the pool may have no other. */
    synchronized Reached reach(String name, StepStatus.Type type, @Nullable Connection transaction) {
        if (unread) {
            store.readSteps(taskId, transaction).forEach(this::remember);
            unread = false;
        }
        if (!used.add(name) && !wasRolledBack(name, transaction)) {
            throw new IllegalStateException(
                    "The name %s is used twice in one run. Give each step and wait its own, as in %s."
                            .formatted(
                                    Printable.quoted(name),
                                    type == StepStatus.Type.SIGNAL
                                            ? "await(name, signal, timeout)"
                                            : "\"page-\" + number"));
        }
        StoredStep step = stored.get(name);
        if (step != null && step.done()) {
            if (step.type() != type) {
                throw new IllegalStateException(
                        "Step %s was stored as %s, and is now %s. Give the new step another name."
                                .formatted(Printable.quoted(name), step.type(), type));
            }
            return new Reached(step.number(), step);
        }
        if (!numbers.containsKey(name) && numbers.size() >= Steps.MAX_STEPS) {
            throw new PermanentFailure(
                    "Step %s is over the limit of %s steps and waits for one task. Start children, or save a checkpoint in a loop."
                            .formatted(Printable.quoted(name), Steps.MAX_STEPS));
        }
        requireRoom(name, 0);
        return new Reached(numbers.computeIfAbsent(name, unused -> ++lastNumber), null);
    }

    /** Lets the run try a step again that has not finished. */
    synchronized void release(String name) {
        used.remove(name);
    }

    /** Counts a value that is about to be saved. */
    synchronized void addValue(String name, int size, boolean inTransaction) {
        requireRoom(name, size);
        setSize(name, size);
        if (inTransaction) {
            savedInTransaction.add(name);
        }
    }

    synchronized void remember(StoredStep step) {
        stored.put(step.name(), step);
        setSize(step.name(), step.valueBytes());
        numbers.put(step.name(), step.number());
        lastNumber = Math.max(lastNumber, step.number());
    }

    private void setSize(String name, int size) {
        bytes += size - sizes.getOrDefault(name, 0);
        sizes.put(name, size);
    }

    private boolean wasRolledBack(String name, @Nullable Connection transaction) {
        return savedInTransaction.contains(name)
                && store.readSteps(taskId, transaction).stream()
                        .noneMatch(step -> step.done() && step.name().equals(name));
    }

    private void requireRoom(String name, int size) {
        if (bytes - sizes.getOrDefault(name, 0) + size > Steps.MAX_TOTAL_BYTES) {
            throw new PermanentFailure(
                    "At step %s, the values of this task's steps come to over %s, the limit for one task. Store the data elsewhere, and pass references to it."
                            .formatted(Printable.quoted(name), Units.size(Steps.MAX_TOTAL_BYTES)));
        }
    }
}
