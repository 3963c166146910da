/** Internal: workers' registrations, heartbeats and polls, and the recovery of dead workers' tasks. */
@NullMarked
package dev.cordon.postgres.worker;

import org.jspecify.annotations.NullMarked;
