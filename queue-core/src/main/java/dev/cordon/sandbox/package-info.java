/** Runs risky calls in child JVMs, so that one which fills the heap, crashes or never returns cannot harm the worker. */
@NullMarked
package dev.cordon.sandbox;

import org.jspecify.annotations.NullMarked;
