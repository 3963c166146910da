/** Internal: sets a worker's defaults, builds it from its parts, and runs it on threads. */
@NullMarked
package dev.cordon.worker;

import org.jspecify.annotations.NullMarked;
