package dev.cordon.spi.claim;

import java.util.List;

/** The tasks that a worker can run: those of any of the kinds in any of the queues. */
public record Scope(List<String> queues, List<String> kinds) {}
