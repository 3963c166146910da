/** Internal: the values that describe schedules to a store. */
@NullMarked
package dev.cordon.spi.schedule;

import org.jspecify.annotations.NullMarked;
