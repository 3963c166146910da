/** Internal: calls monitors and listeners so that a failing monitor or a slow listener does not affect tasks. */
@NullMarked
package dev.cordon.monitor;

import org.jspecify.annotations.NullMarked;
