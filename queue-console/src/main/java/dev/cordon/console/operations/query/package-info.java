/** Internal: the searches and summaries that both the command line and the dashboard show. */
@NullMarked
package dev.cordon.console.operations.query;

import org.jspecify.annotations.NullMarked;
