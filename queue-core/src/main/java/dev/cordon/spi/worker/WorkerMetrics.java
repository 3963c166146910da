package dev.cordon.spi.worker;

/** The figures that a worker reports with each heartbeat. */
public record WorkerMetrics(long heapUsed, long heapMax, int stuckRuns, int withheldSlots) {}
