package dev.cordon.testkit.memory.table;

import dev.cordon.spi.worker.RunCounts;
import java.time.Instant;
import java.util.Map;

/** A worker's report of its ended runs, with the times at which the first and the last ended. */
public record ActivityRow(Instant firstAt, Instant lastAt, Map<String, RunCounts> kinds) {}
