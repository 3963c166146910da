package dev.cordon.spi;

import java.time.Duration;
import java.util.List;

/**
 * A worker's identity and settings.
 *
 * @param id chosen at random by the worker, so that a join whose reply was lost can be repeated
 * @param era shared by the workers that one crash takes down together: those of one process
 */
public record Registration(
        long id,
        String name,
        long era,
        String host,
        long pid,
        Duration heartbeat,
        Duration lease,
        List<String> queues,
        List<KindSettings> kinds,
        Vitals vitals) {}
