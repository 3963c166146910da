/** Internal: checks of arguments, and the formatting of text, sizes and durations. */
@NullMarked
package dev.cordon.util;

import org.jspecify.annotations.NullMarked;
