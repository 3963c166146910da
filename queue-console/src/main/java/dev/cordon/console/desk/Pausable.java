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

    /** A name can be paused ahead of its first use, so a slip of the finger would otherwise look like a success. */
    private String doubt(WorkQueue queue, String name) {
        boolean known = this == SCHEDULE
                || queue.kinds().stream().anyMatch(kind -> name.equals(this == KIND ? kind.name() : kind.queue()))
                || queue.overview().workloads().stream()
                        .anyMatch(work -> name.equals(this == KIND ? work.kind() : work.queue()));
        return known ? "" : " No task or worker has used that name: check its spelling.";
    }
}
