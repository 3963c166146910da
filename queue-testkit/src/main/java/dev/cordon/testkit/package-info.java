/**
 * Help for tests: {@link dev.cordon.testkit.TestQueue a queue on a fake clock}, {@link dev.cordon.testkit.TestDatabase real
 * databases}, and real processes for {@link dev.cordon.testkit.Fork one handler} or {@link dev.cordon.testkit.Supervisor a
 * whole worker}.
 */
@NullMarked
package dev.cordon.testkit;

import org.jspecify.annotations.NullMarked;
