package dev.cordon.spi;

import java.time.Duration;

/**
 * The evidence on whether a worker lives.
 *
 * @param silence the time since its last heartbeat
 * @param lockFreed whether it held a lock at that heartbeat which is free now
 * @param storeUptime the time since the store last restarted or failed over
 * @param dead whether its death is logged already
 */
public record Pulse(
        long worker,
        Duration silence,
        Duration heartbeat,
        Duration lease,
        boolean lockFreed,
        Duration storeUptime,
        boolean dead) {}
