/** Internal: decides which tasks the limits, rates and order of a kind allow to start. */
@NullMarked
package dev.cordon.flow;

import org.jspecify.annotations.NullMarked;
