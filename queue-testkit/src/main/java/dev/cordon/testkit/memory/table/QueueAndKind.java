package dev.cordon.testkit.memory.table;

/** Identifies the tasks of one kind in one queue. */
public record QueueAndKind(String queue, String kind) {}
