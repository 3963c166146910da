/** The shapes of work that the scenario "shapes" measures, as data. */
@NullMarked
package dev.cordon.benchmarks.shape;

import org.jspecify.annotations.NullMarked;
