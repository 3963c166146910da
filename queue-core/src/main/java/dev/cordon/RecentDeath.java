package dev.cordon;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * The death of one process within {@link Overview#DEATH_WINDOW}.
 *
 * @param age since it was noticed
 * @param culprit the task that was quarantined for it
 */
public record RecentDeath(Duration age, OptionalLong culprit) {}
