/** Internal: runs handlers, stops them, and limits how many runs a worker has. */
@NullMarked
package dev.cordon.worker.run;

import org.jspecify.annotations.NullMarked;
