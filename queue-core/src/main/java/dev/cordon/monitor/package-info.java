/** Keeps monitors and listeners from harming the queue that they watch. Internal. */
@NullMarked
package dev.cordon.monitor;

import org.jspecify.annotations.NullMarked;
