/** Internal: checks what users pass in, and words values for messages. */
@NullMarked
package dev.cordon.text;

import org.jspecify.annotations.NullMarked;
