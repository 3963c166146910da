/** Internal: streams and HTTP bodies that fail when they exceed a size cap. */
@NullMarked
package dev.cordon.sizecap;

import org.jspecify.annotations.NullMarked;
