/** Internal: puts the store and each worker's session together from the feature packages. */
@NullMarked
package dev.cordon.postgres.store;

import org.jspecify.annotations.NullMarked;
