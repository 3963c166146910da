package dev.cordon.spi.containment;

import dev.cordon.spi.IsolationStore;
import java.time.Duration;

/**
 * The tasks of one queue that a worker owned when it died.
 *
 * @param diedAgo since its last heartbeat
 * @param survived whether a suspect of that death has since {@linkplain IsolationStore#recordSurvival survived} alone
 */
public record LoadAtDeath(String queue, int tasks, Duration joinedAgo, Duration diedAgo, boolean survived) {}
