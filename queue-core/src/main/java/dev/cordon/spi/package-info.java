/** Internal: the interfaces that a {@link dev.cordon.spi.TaskStore} implements to apply the decisions of policies. */
@NullMarked
package dev.cordon.spi;

import org.jspecify.annotations.NullMarked;
