package dev.cordon.spi.schedule;

import java.time.Instant;
import java.util.Optional;

/**
 * A policy's decision about a schedule that is due.
 *
 * @param fireTime the time that a new tick serves; empty to make none
 * @param next its next time; empty for a fixed delay after the end of this tick
 * @param suspect whether the tick runs alone, whatever it inherits
 */
public record Firing(Optional<Instant> fireTime, Optional<Instant> next, boolean suspect) {}
