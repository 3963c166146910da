/** Cordon's API. Start at {@link dev.cordon.WorkQueue} and {@link dev.cordon.TaskKind}. */
@NullMarked
package dev.cordon;

import org.jspecify.annotations.NullMarked;
