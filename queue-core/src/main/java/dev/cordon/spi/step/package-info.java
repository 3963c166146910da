/** The values that stores keep of steps, waits and children. */
@NullMarked
package dev.cordon.spi.step;

import org.jspecify.annotations.NullMarked;
