package dev.cordon.console.desk;

import dev.cordon.Pauses;
import dev.cordon.Schedules;
import dev.cordon.WorkQueue;

/** What an operator can pause. */
public enum Pausable {
    QUEUE,
    KIND,
    SCHEDULE;

    /**
     * Pauses or resumes, and says what came of it.
     *
     * @throws NotFound if there is no such schedule
     */
    public String set(WorkQueue queue, String name, boolean paused) {
        Pauses pauses = queue.pauses();
        boolean changed = switch (this) {
            case QUEUE -> paused ? pauses.pauseQueue(name) : pauses.resumeQueue(name);
            case KIND -> paused ? pauses.pauseKind(name) : pauses.resumeKind(name);
            case SCHEDULE -> setSchedule(queue.schedules(), name, paused);
        };
        String subject = Words.word(this) + " " + Words.quoted(name);
        if (!changed) {
            return Words.capital(subject) + (paused ? " was paused already." : " was not paused.");
        }
        return paused ? "Paused " + subject + "." + doubt(queue, name) : "Resumed " + subject + ".";
    }

    private static boolean setSchedule(Schedules schedules, String name, boolean paused) {
        boolean was =
                schedules.find(name).orElseThrow(() -> NotFound.schedule(name)).paused();
        return (paused ? schedules.pause(name) : schedules.resume(name)) && was != paused;
    }

    private String doubt(WorkQueue queue, String name) {
        return switch (this) {
            case QUEUE -> Spelling.doubtQueue(queue, name);
            case KIND -> Spelling.doubtKind(queue, name);
            case SCHEDULE -> "";
        };
    }
}
