package dev.cordon.spi.worker;

import dev.cordon.spi.task.KindSettings;
import java.time.Duration;
import java.util.List;

/**
 * A worker's identity and settings.
 *
 * @param id chosen at random by the worker, so that a join whose reply was lost can be repeated
 * @param epoch shared by the workers that one crash kills together: those of one process
 */
public record WorkerRegistration(
        long id,
        String name,
        long epoch,
        String host,
        long pid,
        Duration heartbeat,
        Duration lease,
        List<String> queues,
        List<KindSettings> kinds,
        WorkerMetrics metrics) {

    public List<String> kindNames() {
        return kinds.stream().map(KindSettings::name).toList();
    }

    public List<String> atMostOnceKinds() {
        return kinds.stream()
                .filter(KindSettings::atMostOnce)
                .map(KindSettings::name)
                .toList();
    }
}
