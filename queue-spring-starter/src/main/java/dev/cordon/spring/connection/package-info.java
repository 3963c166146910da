/** Internal: finds the data sources of the queue and of its worker. */
@NullMarked
package dev.cordon.spring.connection;

import org.jspecify.annotations.NullMarked;
