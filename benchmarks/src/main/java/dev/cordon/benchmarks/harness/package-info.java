/** The server and the child processes that a scenario drives. */
@NullMarked
package dev.cordon.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
