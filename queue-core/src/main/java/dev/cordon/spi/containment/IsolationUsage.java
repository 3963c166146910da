package dev.cordon.spi.containment;

import java.time.Duration;
import java.util.Optional;

/**
 * The live workers that handle a kind, as one of them sees them before it reserves the kind.
 *
 * @param isolating how many of the others have a reservation
 * @param isolatingKind how many of the others have reserved this kind
 * @param suspects the kind's suspects that are due in the given queues, or are running
 * @param sinceCulprit how long ago the latest death was noticed, if it has a culprit
 */
public record IsolationUsage(
        int workers,
        int isolating,
        int isolatingKind,
        int suspects,
        boolean onTrial,
        Optional<Duration> sinceCulprit) {}
