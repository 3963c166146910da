/** Internal: starts a child JVM, exchanges messages with it, and ends it. The testkit uses it too. */
@NullMarked
package dev.cordon.sandbox.process;

import org.jspecify.annotations.NullMarked;
