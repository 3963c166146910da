/** A store in memory, which follows the one on PostgreSQL table for table. */
@NullMarked
package dev.cordon.testkit.memory;

import org.jspecify.annotations.NullMarked;
