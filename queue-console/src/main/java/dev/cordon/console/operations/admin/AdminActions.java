package dev.cordon.console.operations.admin;

import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.Formats;

/**
 * Changes one kind, schedule or batch. Each method returns a message that describes the result, or throws
 * {@link NotFoundException}.
 */
public record AdminActions(WorkQueue queue) {
    public static final String CANCEL_BATCH_EFFECT =
            "This closes the whole batch. Its unfinished tasks are cancelled with their children, including tasks that"
                    + " are added before you confirm. Running ones are told to stop, and its follow-up is enqueued.";

    public String releaseKind(String name) {
        if (queue.releaseKind(name)) {
            return "Released kind %s. Its quarantined tasks stay quarantined.".formatted(Formats.quoted(name));
        }
        throw new NotFoundException("No kind %s is on trial or held.".formatted(Formats.quoted(name)));
    }

    public String triggerSchedule(String name) {
        if (queue.schedules().trigger(name)) {
            return "Triggered schedule %s. It runs now, or once its unfinished tick has ended."
                    .formatted(Formats.quoted(name));
        }
        throw NotFoundException.schedule(name);
    }

    public String cancelBatch(String name) {
        if (queue.batches().cancel(name)) {
            return "Cancelled batch %s. It ends once its running tasks have stopped.".formatted(Formats.quoted(name));
        }
        throw new NotFoundException("No batch %s is open.".formatted(Formats.quoted(name)));
    }

    public String deleteBatch(String name) {
        if (queue.batches().delete(name)) {
            return "Deleted batch %s. Its name is free again, and its tasks are untouched."
                    .formatted(Formats.quoted(name));
        }
        throw NotFoundException.batch(name);
    }

    public String deleteSchedule(String name) {
        if (queue.schedules().delete(name)) {
            return "Deleted schedule %s. An application that declares it will bring it back."
                    .formatted(Formats.quoted(name));
        }
        throw NotFoundException.schedule(name);
    }
}
