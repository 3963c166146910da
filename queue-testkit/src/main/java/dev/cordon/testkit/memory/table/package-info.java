/** Internal: the tables of the store in memory, their rows, and the rules that several roles share. */
@NullMarked
package dev.cordon.testkit.memory.table;

import org.jspecify.annotations.NullMarked;
