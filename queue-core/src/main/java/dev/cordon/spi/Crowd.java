package dev.cordon.spi;

import java.time.Duration;

/**
 * The tasks of one queue that a worker held when it died.
 *
 * @param diedAgo since its last heartbeat
 * @param survived whether a suspect of that death has since {@linkplain Isolation#survived survived} alone
 */
public record Crowd(String queue, int tasks, Duration joinedAgo, Duration diedAgo, boolean survived) {}
