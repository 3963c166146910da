/** Help for tests: {@link dev.cordon.testkit.TestDatabase databases} and {@link dev.cordon.testkit.Supervisor real worker processes}. */
@NullMarked
package dev.cordon.testkit;

import org.jspecify.annotations.NullMarked;
