/** Internal: the base class, options and exit codes that the commands share. */
@NullMarked
package dev.cordon.console.cli.shared;

import org.jspecify.annotations.NullMarked;
