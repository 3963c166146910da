/** Internal: builds a worker from its parts, and drives it on real threads or step by step. */
@NullMarked
package dev.cordon.worker;

import org.jspecify.annotations.NullMarked;
