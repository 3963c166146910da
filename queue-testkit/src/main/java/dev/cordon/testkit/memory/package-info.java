/** A store in memory, which follows the one on PostgreSQL table for table. It is not for users. */
@NullMarked
package dev.cordon.testkit.memory;

import org.jspecify.annotations.NullMarked;
