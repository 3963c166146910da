/** The dashboard, on a server of its own or as a servlet. */
@NullMarked
package dev.cordon.console.web;

import org.jspecify.annotations.NullMarked;
