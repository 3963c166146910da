/** Internal: creates the payload codec from the application's JSON mapper. */
@NullMarked
package dev.cordon.spring.json;

import org.jspecify.annotations.NullMarked;
