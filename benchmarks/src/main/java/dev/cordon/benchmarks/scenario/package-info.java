/** What is measured, and against which target. */
@NullMarked
package dev.cordon.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
