/** Internal: joins a worker to the store, sends its heartbeats, and ends it. */
@NullMarked
package dev.cordon.worker.lifecycle;

import org.jspecify.annotations.NullMarked;
