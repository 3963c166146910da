/** Internal: the parsing of typed values, and the formatting and escaping of displayed ones. */
@NullMarked
package dev.cordon.console.text;

import org.jspecify.annotations.NullMarked;
