package dev.cordon.spi.claim;

/** A queue and a kind that have due tasks. */
public record Backlog(String queue, String kind) {}
