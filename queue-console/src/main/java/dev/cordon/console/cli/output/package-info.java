/** Internal: the classes that print text, tables and JSON for the commands. */
@NullMarked
package dev.cordon.console.cli.output;

import org.jspecify.annotations.NullMarked;
