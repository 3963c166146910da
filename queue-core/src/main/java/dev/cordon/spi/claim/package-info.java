/** Internal: the values of a claim. */
@NullMarked
package dev.cordon.spi.claim;

import org.jspecify.annotations.NullMarked;
