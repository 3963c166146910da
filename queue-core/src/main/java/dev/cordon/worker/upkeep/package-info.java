/** Internal: periodic work: polling the store, promoting delayed tasks, firing schedules and trimming history. */
@NullMarked
package dev.cordon.worker.upkeep;

import org.jspecify.annotations.NullMarked;
