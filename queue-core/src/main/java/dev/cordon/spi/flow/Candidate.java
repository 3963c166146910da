package dev.cordon.spi.flow;

import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.Lane;

/**
 * A task that is due. Its claim has the number that it gets if it is admitted.
 *
 * @param behind whether the kind's order makes it wait for an earlier task of its flow that is not running.
 */
public record Candidate(Claim claim, long flow, Lane lane, double suspicion, boolean behind) {}
