/** The seam for implementers of a store. Policies decide; a {@link dev.cordon.spi.TaskStore} only applies. */
@NullMarked
package dev.cordon.spi;

import org.jspecify.annotations.NullMarked;
