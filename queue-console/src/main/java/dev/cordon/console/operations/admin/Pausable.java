package dev.cordon.console.operations.admin;

import dev.cordon.Pauses;
import dev.cordon.Schedules;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.operations.query.SpellingHints;
import dev.cordon.console.text.Formats;

/** The things that an operator can pause. */
public enum Pausable {
    QUEUE,
    KIND,
    SCHEDULE;

    /**
     * Pauses or resumes, and returns a message that describes the result.
     *
     * @throws NotFoundException if there is no such schedule
     */
    public String setPaused(WorkQueue queue, String name, boolean paused) {
        Pauses pauses = queue.pauses();
        boolean changed = switch (this) {
            case QUEUE -> paused ? pauses.pauseQueue(name) : pauses.resumeQueue(name);
            case KIND -> paused ? pauses.pauseKind(name) : pauses.resumeKind(name);
            case SCHEDULE -> setSchedulePaused(queue.schedules(), name, paused);
        };
        String subject = Formats.label(this) + " " + Formats.quoted(name);
        if (!changed) {
            return Formats.capitalize(subject) + (paused ? " was paused already." : " was not paused.");
        }
        return paused ? "Paused " + subject + "." + spellingHint(queue, name) : "Resumed " + subject + ".";
    }

    private static boolean setSchedulePaused(Schedules schedules, String name, boolean paused) {
        boolean was = schedules
                .find(name)
                .orElseThrow(() -> NotFoundException.schedule(name))
                .paused();
        return (paused ? schedules.pause(name) : schedules.resume(name)) && was != paused;
    }

    private String spellingHint(WorkQueue queue, String name) {
        return switch (this) {
            case QUEUE -> SpellingHints.forQueue(queue, name);
            case KIND -> SpellingHints.forKind(queue, name);
            case SCHEDULE -> "";
        };
    }
}
