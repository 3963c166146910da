/** Internal: encodes payloads and checkpoints, and refuses those that exceed their size caps. */
@NullMarked
package dev.cordon.encoding;

import org.jspecify.annotations.NullMarked;
