/** Internal: keeps a sandbox's children between calls, and replaces them. */
@NullMarked
package dev.cordon.sandbox.pool;

import org.jspecify.annotations.NullMarked;
