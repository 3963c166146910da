package dev.cordon.spi.containment;

import java.time.Duration;
import java.time.Instant;

/**
 * The stored facts that show whether a worker is alive.
 *
 * @param heardAt when the store last heard from it: its last heartbeat, or a later one that could not be written
 * @param silence the time since then by the store's clock, which is negative if that was set back
 * @param lockFreed whether it had a lock at that heartbeat which is free now
 * @param storeUptime the time since the store last restarted or failed over
 * @param dead whether its death is logged already
 */
public record HeartbeatStatus(
        long worker,
        Instant heardAt,
        Duration silence,
        Duration heartbeat,
        Duration lease,
        boolean lockFreed,
        Duration storeUptime,
        boolean dead) {}
