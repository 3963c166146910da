/** Gathers what the pages and commands show about kinds and errors. */
@NullMarked
package dev.cordon.console.operations.kind;

import org.jspecify.annotations.NullMarked;
