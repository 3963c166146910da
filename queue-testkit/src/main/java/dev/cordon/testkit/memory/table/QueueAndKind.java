package dev.cordon.testkit.memory.table;

/** The tasks of one kind in one queue. */
public record QueueAndKind(String queue, String kind) {}
