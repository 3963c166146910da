/** The command line. */
@NullMarked
package dev.cordon.console.cli;

import org.jspecify.annotations.NullMarked;
