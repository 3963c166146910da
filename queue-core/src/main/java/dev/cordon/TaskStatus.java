package dev.cordon;

import java.time.Instant;
import java.util.Optional;

/**
 * A task as it was at one moment, without its payload.
 *
 * @param attempts runs that ended in success, an exception or a timeout
 * @param interruptions runs in a row that were cut off by a worker's death; an attempt resets it
 * @param suspect whether it runs only alone, because of its interruptions
 * @param runAt when it is or was due; for a quarantined task, the end of the cool-down
 * @param worker the worker that owns it, while it runs
 * @param runningSince when that worker claimed it
 * @param lastError the latest failure or timeout in its history, on one line
 * @param outcomeUnknown whether it is of an at-most-once kind, and its run was cut off, so its work may have been done
 * @param schedule the schedule that it is a tick of
 * @param snoozes how often it has snoozed; a success resets it
 * @param waitingFor what it waits for, while it is delayed by a sleep or an await
 * @param deadline when it expires, while it is unfinished
 */
public record TaskStatus(
        long id,
        String queue,
        String kind,
        TaskState state,
        int priority,
        int attempts,
        int interruptions,
        boolean suspect,
        Instant createdAt,
        Instant runAt,
        Optional<Instant> endedAt,
        int payloadBytes,
        Optional<String> uniqueKey,
        Optional<String> worker,
        Optional<Instant> runningSince,
        Optional<String> lastError,
        boolean outcomeUnknown,
        Optional<String> schedule,
        Optional<String> flowKey,
        Optional<String> batch,
        Optional<Progress> progress,
        int snoozes,
        Optional<WaitingFor> waitingFor,
        Optional<Long> parent,
        Optional<Instant> deadline) {}
