/** The tests that every {@link dev.cordon.spi.TaskStore} must pass. */
@NullMarked
package dev.cordon.testkit.contract;

import org.jspecify.annotations.NullMarked;
