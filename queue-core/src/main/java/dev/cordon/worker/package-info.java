/** Internal: the worker, as steps that never sleep and the threads that drive them. */
@NullMarked
package dev.cordon.worker;

import org.jspecify.annotations.NullMarked;
