/** Internal: finds the fields, constructors and setters of payload classes. */
@NullMarked
package dev.cordon.json.reflect;

import org.jspecify.annotations.NullMarked;
