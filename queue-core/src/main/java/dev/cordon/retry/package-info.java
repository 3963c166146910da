/** Internal: decides what becomes of a task whose run ended without success. */
@NullMarked
package dev.cordon.retry;

import org.jspecify.annotations.NullMarked;
