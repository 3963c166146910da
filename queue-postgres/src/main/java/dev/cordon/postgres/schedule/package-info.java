/** Internal: stores and changes schedules, and makes their ticks. */
@NullMarked
package dev.cordon.postgres.schedule;

import org.jspecify.annotations.NullMarked;
