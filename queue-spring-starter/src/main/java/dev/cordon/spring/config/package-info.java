/** Internal: the {@code cordon.*} properties, how they override the settings in code, and the errors for invalid settings. */
@NullMarked
package dev.cordon.spring.config;

import org.jspecify.annotations.NullMarked;
