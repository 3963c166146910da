/** Internal: how values are bound to statements and read from rows, and how failures are translated. */
@NullMarked
package dev.cordon.postgres.jdbc;

import org.jspecify.annotations.NullMarked;
