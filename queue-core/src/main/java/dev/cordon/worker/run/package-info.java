/** Internal: starts handlers, stops them, and works out how each run ended. */
@NullMarked
package dev.cordon.worker.run;

import org.jspecify.annotations.NullMarked;
