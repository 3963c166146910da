/** Internal: stores the outcomes and the progress of runs. */
@NullMarked
package dev.cordon.worker.record;

import org.jspecify.annotations.NullMarked;
