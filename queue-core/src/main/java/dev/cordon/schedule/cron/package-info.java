/** Internal: parses cron expressions and finds the times that they match. */
@NullMarked
package dev.cordon.schedule.cron;

import org.jspecify.annotations.NullMarked;
