/** Internal: background work: making due tasks ready and deleting expired history. */
@NullMarked
package dev.cordon.postgres.upkeep;

import org.jspecify.annotations.NullMarked;
