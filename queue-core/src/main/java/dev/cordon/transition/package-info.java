/** Internal: builds the transitions and counters that every policy returns. */
@NullMarked
package dev.cordon.transition;

import org.jspecify.annotations.NullMarked;
