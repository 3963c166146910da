package dev.cordon;

import java.util.List;

/**
 * Keeps every worker from starting the tasks of a queue or a kind. Running tasks go on, and tasks can still be
 * enqueued. A pause lasts until it is resumed. Each change returns whether it changed anything.
 */
public interface Pauses {
    boolean pauseQueue(String queue);

    boolean resumeQueue(String queue);

    boolean pauseKind(String kind);

    boolean resumeKind(String kind);

    /** The paused queues, by name. */
    List<String> queues();

    /** The paused kinds, by name. */
    List<String> kinds();
}
