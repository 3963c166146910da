package dev.cordon.spi.flow;

import dev.cordon.Limits;
import java.time.Instant;
import java.util.Map;

/**
 * The limits of a kind, and the runs that count against them. There is no separate count of permits that could drift, so a
 * dead worker's permits are freed with its tasks.
 *
 * @param now the store's time
 * @param running by flow, the admitted tasks that are still running, under any name of the kind and in any queue
 */
public record KindState(Instant now, Limits limits, boolean onTrial, Map<Long, Integer> running) {}
