/** Runs the steps, waits and children of one run. */
@NullMarked
package dev.cordon.worker.step;

import org.jspecify.annotations.NullMarked;
