/** Internal: a worker's settings, identity and shutdown deadlines, which many of its parts read. */
@NullMarked
package dev.cordon.worker.state;

import org.jspecify.annotations.NullMarked;
