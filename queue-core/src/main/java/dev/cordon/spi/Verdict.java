package dev.cordon.spi;

import dev.cordon.Death;
import java.util.List;
import java.util.Map;

/**
 * What follows from a {@link Scene}.
 *
 * @param moves one for each held task, and for each bystander that is cleared
 * @param kinds the standings that change
 * @param culprits for each era whose deaths are now explained, the task that explains them
 */
public record Verdict(
        Scene scene, Death.Cause cause, List<Move> moves, Map<String, KindStanding> kinds, Map<Long, Long> culprits) {}
