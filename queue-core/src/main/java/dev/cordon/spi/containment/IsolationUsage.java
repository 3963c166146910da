package dev.cordon.spi.containment;

/**
 * The live workers that handle a kind, as one of them sees them before it reserves the kind.
 *
 * @param isolating how many of the others have a reservation
 * @param isolatingKind how many of the others have reserved this kind
 * @param suspects the kind's suspects that are due in the given queues, or are running
 */
public record IsolationUsage(int workers, int isolating, int isolatingKind, int suspects, boolean onTrial) {}
