/** Internal: claims tasks in their normal order, and loads their payloads. */
@NullMarked
package dev.cordon.postgres.claim;

import org.jspecify.annotations.NullMarked;
