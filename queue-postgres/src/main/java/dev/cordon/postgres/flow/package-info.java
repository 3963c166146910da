/** Internal: claims the tasks of kinds that have limits or flow keys. */
@NullMarked
package dev.cordon.postgres.flow;

import org.jspecify.annotations.NullMarked;
