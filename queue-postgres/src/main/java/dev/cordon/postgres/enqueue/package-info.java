/** Internal: stores new tasks. */
@NullMarked
package dev.cordon.postgres.enqueue;

import org.jspecify.annotations.NullMarked;
