/** Internal: decides when a worker is dead, which task is to blame, and what runs alone. */
@NullMarked
package dev.cordon.containment;

import org.jspecify.annotations.NullMarked;
