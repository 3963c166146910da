/** Internal: decides when a worker is dead, which task is to blame, what runs alone, and when a kind is on trial or held. */
@NullMarked
package dev.cordon.containment;

import org.jspecify.annotations.NullMarked;
