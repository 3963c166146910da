/** Internal: read-only queries for operators: lists, counts and the overview. */
@NullMarked
package dev.cordon.postgres.query;

import org.jspecify.annotations.NullMarked;
