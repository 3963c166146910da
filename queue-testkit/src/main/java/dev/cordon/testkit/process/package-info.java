/** Internal: starts child JVMs, runs code in them, and cleans up after them. */
@NullMarked
package dev.cordon.testkit.process;

import org.jspecify.annotations.NullMarked;
