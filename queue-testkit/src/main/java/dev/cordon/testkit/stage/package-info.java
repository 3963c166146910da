/** Processes on a fake clock, for {@link dev.cordon.testkit.TestQueue} and for simulations. It is not for users. */
@NullMarked
package dev.cordon.testkit.stage;

import org.jspecify.annotations.NullMarked;
