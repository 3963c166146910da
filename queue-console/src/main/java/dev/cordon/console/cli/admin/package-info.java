/** Internal: the commands that change tasks, queues or the schema. */
@NullMarked
package dev.cordon.console.cli.admin;

import org.jspecify.annotations.NullMarked;
