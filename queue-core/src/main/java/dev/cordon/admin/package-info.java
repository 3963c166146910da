/** Internal: decides what an operator's action does to a task. */
@NullMarked
package dev.cordon.admin;

import org.jspecify.annotations.NullMarked;
