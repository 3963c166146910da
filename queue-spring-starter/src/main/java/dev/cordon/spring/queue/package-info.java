/** Internal: the {@code WorkQueue} bean that the application injects. */
@NullMarked
package dev.cordon.spring.queue;

import org.jspecify.annotations.NullMarked;
