/** Internal: the log of deaths, and claiming suspects to run in isolation. */
@NullMarked
package dev.cordon.postgres.containment;

import org.jspecify.annotations.NullMarked;
