/** Internal: encodes payloads and checkpoints under their caps. */
@NullMarked
package dev.cordon.encoding;

import org.jspecify.annotations.NullMarked;
