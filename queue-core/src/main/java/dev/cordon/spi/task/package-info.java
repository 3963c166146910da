/** Internal: the values that describe tasks and their transitions to a store. */
@NullMarked
package dev.cordon.spi.task;

import org.jspecify.annotations.NullMarked;
