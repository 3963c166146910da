/** A shop that confirms each order in the background. Start at {@link Orders}. */
@NullMarked
package dev.cordon.examples.shop;

import org.jspecify.annotations.NullMarked;
