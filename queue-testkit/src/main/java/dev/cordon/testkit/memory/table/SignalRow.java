package dev.cordon.testkit.memory.table;

import java.time.Instant;

/** A signal that its task has not read. */
@SuppressWarnings("ArrayRecordComponent") // It is compared only with itself.
public record SignalRow(String name, byte[] value, Instant sentAt) {}
