/** The scenarios that are measured, each with its targets. */
@NullMarked
package dev.cordon.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
