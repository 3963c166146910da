/** Internal: applies the mapping rules to Jackson 2, as {@code dev.cordon.spring.json.jackson3} does to Jackson 3. */
@NullMarked
package dev.cordon.json.jackson2;

import org.jspecify.annotations.NullMarked;
