/** Cordon on PostgreSQL. Start at {@link dev.cordon.postgres.PostgresQueue}. */
@NullMarked
package dev.cordon.postgres;

import org.jspecify.annotations.NullMarked;
