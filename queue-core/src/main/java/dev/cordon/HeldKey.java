package dev.cordon;

import java.time.Instant;

/**
 * A flow key whose tasks do not start for now, because a handler threw {@link Snooze#wholeKey}.
 *
 * @param kind that of the snoozed task; the hold applies under the kind's other names too
 * @param taskId the task whose snooze set this end
 */
public record HeldKey(String kind, String flowKey, Instant until, long taskId) {}
