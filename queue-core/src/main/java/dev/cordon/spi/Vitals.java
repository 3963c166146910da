package dev.cordon.spi;

/** The figures that a worker reports with each heartbeat. */
public record Vitals(long heapUsed, long heapMax, int stuckRuns, int withheldSlots) {}
