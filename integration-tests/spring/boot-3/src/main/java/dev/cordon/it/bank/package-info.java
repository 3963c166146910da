/** An application whose tables exist already, and which has no migration tool and no web server. */
@NullMarked
package dev.cordon.it.bank;

import org.jspecify.annotations.NullMarked;
