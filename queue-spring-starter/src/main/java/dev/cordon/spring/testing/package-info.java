/** Internal: support for an application's tests: the in-memory queue, and the workers of cached contexts. */
@NullMarked
package dev.cordon.spring.testing;

import org.jspecify.annotations.NullMarked;
