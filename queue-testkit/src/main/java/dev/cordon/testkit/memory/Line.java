package dev.cordon.testkit.memory;

/** The tasks of one kind in one queue. */
record Line(String queue, String kind) {}
