package dev.cordon.spi;

import dev.cordon.PoisonPolicy;

/** What workers store of a kind, so that SQL and workers that do not handle it apply the same rules. */
public record KindSettings(String name, String queue, int maxPayloadBytes, PoisonPolicy poison) {}
