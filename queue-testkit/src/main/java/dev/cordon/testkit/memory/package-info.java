/** Internal: the store in memory, with one class for each role of the store. */
@NullMarked
package dev.cordon.testkit.memory;

import org.jspecify.annotations.NullMarked;
