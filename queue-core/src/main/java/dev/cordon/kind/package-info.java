/** Internal: decides which settings of a kind apply while its workers disagree. */
@NullMarked
package dev.cordon.kind;

import org.jspecify.annotations.NullMarked;
