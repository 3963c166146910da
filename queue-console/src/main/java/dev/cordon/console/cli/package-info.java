/** Internal: the entry point of the command line, whose commands are API but whose classes are not. */
@NullMarked
package dev.cordon.console.cli;

import org.jspecify.annotations.NullMarked;
