/**
 * Cordon's API. Start at {@link dev.cordon.WorkQueue} and {@link dev.cordon.TaskKind}.
 *
 * <p>A later release may add components to records, constants to enums, and methods to the interfaces that Cordon
 * implements. So make a value that has factory methods through those, read records by their accessors, and implement only
 * {@link dev.cordon.Handler}, {@link dev.cordon.PayloadCodec} and {@link dev.cordon.QueueListener}.
 */
@NullMarked
package dev.cordon;

import org.jspecify.annotations.NullMarked;
