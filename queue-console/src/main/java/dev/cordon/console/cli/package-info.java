/** The command line. Its commands are API, and its classes are not. */
@NullMarked
package dev.cordon.console.cli;

import org.jspecify.annotations.NullMarked;
