/** Internal: applies the rules of {@code dev.cordon.json} to Jackson 3. Each class mirrors one there for Jackson 2. */
@NullMarked
package dev.cordon.spring.json;

import org.jspecify.annotations.NullMarked;
