/** Internal: the state that all workers of one process share, and their access to its clock and heap. */
@NullMarked
package dev.cordon.worker.process;

import org.jspecify.annotations.NullMarked;
