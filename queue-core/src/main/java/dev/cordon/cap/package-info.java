/** Streams and HTTP bodies that refuse to pass more than so many bytes. Internal. */
@NullMarked
package dev.cordon.cap;

import org.jspecify.annotations.NullMarked;
