/** Internal: the dashboard's routes, pages and forms, whose templates are in {@code src/main/jte}. */
@NullMarked
package dev.cordon.console.web;

import org.jspecify.annotations.NullMarked;
