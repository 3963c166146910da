/** Internal: the tests that every {@link dev.cordon.spi.TaskStore} must pass. */
@NullMarked
package dev.cordon.contract;

import org.jspecify.annotations.NullMarked;
