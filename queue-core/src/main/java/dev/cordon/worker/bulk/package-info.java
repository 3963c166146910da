/** Internal: groups claimed tasks into the calls of bulk handlers. */
@NullMarked
package dev.cordon.worker.bulk;

import org.jspecify.annotations.NullMarked;
