/** Internal: the rules for writing and reading payloads, which are the same for both versions of Jackson. */
@NullMarked
package dev.cordon.json.mapping;

import org.jspecify.annotations.NullMarked;
