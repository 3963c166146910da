/** Internal: the {@link dev.cordon.WorkQueue} API on top of any store. */
@NullMarked
package dev.cordon.client;

import org.jspecify.annotations.NullMarked;
