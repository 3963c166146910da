/** Internal: makes the queue's writes join the current Spring transaction. */
@NullMarked
package dev.cordon.spring.transaction;

import org.jspecify.annotations.NullMarked;
