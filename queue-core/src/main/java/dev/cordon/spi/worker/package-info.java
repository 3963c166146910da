/** Internal: the values that describe a worker to a store. */
@NullMarked
package dev.cordon.spi.worker;

import org.jspecify.annotations.NullMarked;
