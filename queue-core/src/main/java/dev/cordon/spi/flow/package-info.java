/** Internal: the values of an admission, which is a claim under limits. */
@NullMarked
package dev.cordon.spi.flow;

import org.jspecify.annotations.NullMarked;
