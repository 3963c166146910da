/** Internal: checks that a value which is read back from JSON equals the one that was written. */
@NullMarked
package dev.cordon.json.equality;

import org.jspecify.annotations.NullMarked;
