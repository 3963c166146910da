/** Internal: how connections are opened, borrowed and kept, and how transactions run on them. */
@NullMarked
package dev.cordon.postgres.connection;

import org.jspecify.annotations.NullMarked;
