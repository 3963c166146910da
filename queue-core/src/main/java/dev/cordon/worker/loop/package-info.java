/** Internal: the loops that run a worker's steps, and the table of which event wakes which step. */
@NullMarked
package dev.cordon.worker.loop;

import org.jspecify.annotations.NullMarked;
