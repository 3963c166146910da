/** Internal: the values that describe a death and what follows from it. */
@NullMarked
package dev.cordon.spi.containment;

import org.jspecify.annotations.NullMarked;
