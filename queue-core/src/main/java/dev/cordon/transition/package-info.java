/** Internal: builds the transitions and counters that every policy returns, including a quarantine and its cool-down. */
@NullMarked
package dev.cordon.transition;

import org.jspecify.annotations.NullMarked;
