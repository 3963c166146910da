/** Internal: detects other workers' deaths, runs suspects alone, and withholds slots after an overload. */
@NullMarked
package dev.cordon.worker.containment;

import org.jspecify.annotations.NullMarked;
