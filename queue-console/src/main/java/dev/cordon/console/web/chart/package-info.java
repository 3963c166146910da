/** Internal: the data and geometry of the overview's charts. */
@NullMarked
package dev.cordon.console.web.chart;

import org.jspecify.annotations.NullMarked;
