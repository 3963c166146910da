/** Internal: lists, cancels and ends batches. */
@NullMarked
package dev.cordon.postgres.batch;

import org.jspecify.annotations.NullMarked;
