/** Internal: configures this node's worker, and starts and stops it with the application. */
@NullMarked
package dev.cordon.spring.worker;

import org.jspecify.annotations.NullMarked;
