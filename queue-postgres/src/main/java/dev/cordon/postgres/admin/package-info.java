/** Internal: operators' changes to tasks, and pauses. */
@NullMarked
package dev.cordon.postgres.admin;

import org.jspecify.annotations.NullMarked;
