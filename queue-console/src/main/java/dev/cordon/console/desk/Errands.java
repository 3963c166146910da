package dev.cordon.console.desk;

import dev.cordon.WorkQueue;

/** The changes to a single kind, schedule or batch. Each says what came of it, or throws {@link NotFound}. */
public record Errands(WorkQueue queue) {
    public String releaseKind(String name) {
        if (queue.releaseKind(name)) {
            return "Released kind %s. Its quarantined tasks stay quarantined.".formatted(Words.quoted(name));
        }
        throw new NotFound("No kind %s is on trial or held.".formatted(Words.quoted(name)));
    }

    public String triggerSchedule(String name) {
        if (queue.schedules().trigger(name)) {
            return "Triggered schedule %s. It runs now, or once its unfinished tick has ended."
                    .formatted(Words.quoted(name));
        }
        throw NotFound.schedule(name);
    }

    public String cancelBatch(String name) {
        if (queue.batches().cancel(name)) {
            return "Cancelled batch %s. It ends once its running tasks have stopped.".formatted(Words.quoted(name));
        }
        throw new NotFound("No batch %s is open.".formatted(Words.quoted(name)));
    }

    public String deleteBatch(String name) {
        if (queue.batches().delete(name)) {
            return "Deleted batch %s. Its name is free again, and its tasks are untouched."
                    .formatted(Words.quoted(name));
        }
        throw NotFound.batch(name);
    }

    public String deleteSchedule(String name) {
        if (queue.schedules().delete(name)) {
            return "Deleted schedule %s. An application that declares it will bring it back."
                    .formatted(Words.quoted(name));
        }
        throw NotFound.schedule(name);
    }
}
