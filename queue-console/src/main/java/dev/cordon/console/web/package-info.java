/** The dashboard's pages and guards, whichever server it is on. It is not API. */
@NullMarked
package dev.cordon.console.web;

import org.jspecify.annotations.NullMarked;
