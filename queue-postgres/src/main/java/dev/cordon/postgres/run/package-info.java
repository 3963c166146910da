/** Internal: records checkpoints, progress and the end of each run. */
@NullMarked
package dev.cordon.postgres.run;

import org.jspecify.annotations.NullMarked;
