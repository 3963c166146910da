package dev.cordon.spring.actuator;

import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The queue's health, for the indicators of Boot 3 and 4. An unhealthy queue has the status {@code TROUBLE}, which Boot
 * leaves out of the application's status. A restart does not fix a stalled queue, so that must not fail a probe.
 */
public record QueueHealth(String status, Map<String, Object> details) {
    private static final String DOWN = "DOWN";
    private static final String TROUBLE = "TROUBLE";

    static QueueHealth of(WorkQueue queue) {
        try {
            return of(queue.overview());
        } catch (StoreException e) {
            return new QueueHealth(DOWN, Map.of("error", e.toString()));
        }
    }

    QueueHealth withRestartReason(String reason) {
        Map<String, Object> more = new TreeMap<>(details);
        more.put("restartNeeded", reason);
        return new QueueHealth(isDown() ? DOWN : TROUBLE, more);
    }

    boolean isDown() {
        return status.equals(DOWN);
    }

    private static QueueHealth of(Overview overview) {
        List<String> findings =
                overview.findings().stream().map(Finding::toString).toList();
        return new QueueHealth(
                overview.isHealthy() ? "UP" : TROUBLE,
                new TreeMap<>(Map.of(
                        "findings", findings,
                        "liveWorkers", overview.liveWorkers(),
                        "recentDeaths", overview.recentDeaths())));
    }
}
