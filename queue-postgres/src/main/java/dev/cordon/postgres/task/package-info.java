/** Internal: what several features share: reading, locking and filtering tasks, writing transitions, and the table of kinds. */
@NullMarked
package dev.cordon.postgres.task;

import org.jspecify.annotations.NullMarked;
