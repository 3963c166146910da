/** Internal: logs what a worker does with tasks, and tells the listeners. */
@NullMarked
package dev.cordon.worker.log;

import org.jspecify.annotations.NullMarked;
