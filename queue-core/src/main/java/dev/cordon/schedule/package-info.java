/** Internal: decides when schedules fire. */
@NullMarked
package dev.cordon.schedule;

import org.jspecify.annotations.NullMarked;
