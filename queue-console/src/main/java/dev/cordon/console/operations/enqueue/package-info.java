/** Internal: the code that turns JSON input into tasks, for both the command line and the dashboard. */
@NullMarked
package dev.cordon.console.operations.enqueue;

import org.jspecify.annotations.NullMarked;
