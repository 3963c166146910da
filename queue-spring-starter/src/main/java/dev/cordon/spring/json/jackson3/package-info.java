/** Internal: applies the mapping rules to Jackson 3, as {@code dev.cordon.json.jackson2} does to Jackson 2. */
@NullMarked
package dev.cordon.spring.json.jackson3;

import org.jspecify.annotations.NullMarked;
