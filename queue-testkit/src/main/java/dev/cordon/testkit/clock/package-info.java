/** Internal: runs real workers in simulated processes, on one thread and a fake clock. */
@NullMarked
package dev.cordon.testkit.clock;

import org.jspecify.annotations.NullMarked;
