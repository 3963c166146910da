/** Measures Cordon beside other PostgreSQL queues. Start it with {@code benchmarks/run}. */
@NullMarked
package dev.cordon.benchmarks;

import org.jspecify.annotations.NullMarked;
