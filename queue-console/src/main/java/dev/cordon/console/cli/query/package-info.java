/** Internal: the commands that only read. */
@NullMarked
package dev.cordon.console.cli.query;

import org.jspecify.annotations.NullMarked;
