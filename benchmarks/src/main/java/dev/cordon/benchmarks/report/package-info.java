/** Figures and targets, as text, JSON and a chart. */
@NullMarked
package dev.cordon.benchmarks.report;

import org.jspecify.annotations.NullMarked;
