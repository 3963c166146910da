package dev.cordon.spi.task;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A checked and encoded batch. */
public record NewBatch(String name, @Nullable NewTask followUp, Duration retention) {}
