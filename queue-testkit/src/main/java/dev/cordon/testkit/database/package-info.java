/** Internal: creates, starts and deletes embedded PostgreSQL servers. */
@NullMarked
package dev.cordon.testkit.database;

import org.jspecify.annotations.NullMarked;
