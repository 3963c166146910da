/** Internal: writes a value as JSON only if it can be read back equal. */
@NullMarked
package dev.cordon.json;

import org.jspecify.annotations.NullMarked;
