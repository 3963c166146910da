package dev.cordon.spi.task;

/** To be written. */
public record WaitFacts(long taskId) {}
