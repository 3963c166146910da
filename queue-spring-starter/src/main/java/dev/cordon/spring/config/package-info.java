/** Internal: the {@code cordon.*} properties, and the errors for invalid settings. */
@NullMarked
package dev.cordon.spring.config;

import org.jspecify.annotations.NullMarked;
