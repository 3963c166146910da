/** Internal: turns a call, its result and its exception into messages, and runs the call in the child. */
@NullMarked
package dev.cordon.sandbox.call;

import org.jspecify.annotations.NullMarked;
