package dev.cordon;

import java.time.Instant;

/**
 * The tasks that ended in one step of time.
 *
 * @param failed those that failed for good
 */
public record Throughput(Instant start, long succeeded, long failed) {}
