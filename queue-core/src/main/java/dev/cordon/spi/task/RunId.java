package dev.cordon.spi.task;

/**
 * Identifies one run among all that a worker ever has. A task's id is not enough: a store that has lost its last
 * commits, as in a failover, gives the same ids to other tasks while the old runs go on.
 *
 * @param claim the number of the claim that began the run; a session never gives out one number twice
 */
public record RunId(long task, long claim) {}
