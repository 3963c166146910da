/** Metrics and traces through Micrometer, which only this package needs on the class path. */
@NullMarked
package dev.cordon.micrometer;

import org.jspecify.annotations.NullMarked;
