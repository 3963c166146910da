/** Internal: claims tasks for free slots, loads their payloads and starts their runs. */
@NullMarked
package dev.cordon.worker.claim;

import org.jspecify.annotations.NullMarked;
