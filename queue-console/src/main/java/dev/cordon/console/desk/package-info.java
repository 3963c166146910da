/** What the command line and the dashboard have in common. It is not API. */
@NullMarked
package dev.cordon.console.desk;

import org.jspecify.annotations.NullMarked;
