package dev.cordon.spi.containment;

import dev.cordon.Death;
import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Map;

/**
 * What follows from a {@link DeathEvidence}.
 *
 * @param transitions one for each held task, and for each bystander that is cleared
 * @param kinds the standings that change
 * @param culprits for each era whose deaths are now explained, the task that explains them
 */
public record DeathDecision(
        DeathEvidence evidence,
        Death.Cause cause,
        List<Transition> transitions,
        Map<String, KindCounters> kinds,
        Map<Long, Long> culprits) {}
