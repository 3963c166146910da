/** Internal: the changes that an operator can make from both the command line and the dashboard. */
@NullMarked
package dev.cordon.console.operations.admin;

import org.jspecify.annotations.NullMarked;
