/** Internal: the scripts, the worker driver and the records behind a {@code TestQueue}. */
@NullMarked
package dev.cordon.testkit.queue;

import org.jspecify.annotations.NullMarked;
