package dev.cordon.spi.containment;

import dev.cordon.Death;
import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Map;

/**
 * A policy's decision about a death.
 *
 * @param transitions one for each task that the worker owned, and for each related task that is cleared
 * @param kinds the counters that change, by kind
 * @param culprits for each epoch whose deaths are now explained, the task that explains them
 */
public record DeathDecision(
        DeathEvidence evidence,
        Death.Cause cause,
        List<Transition> transitions,
        Map<String, KindCounters> kinds,
        Map<Long, Long> culprits) {}
