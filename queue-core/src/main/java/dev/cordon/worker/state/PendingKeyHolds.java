package dev.cordon.worker.state;

import dev.cordon.spi.task.RunId;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The flow keys that runs have snoozed, from the end of each run until the store has its hold. */
public final class PendingKeyHolds {
    private final Map<Key, Set<RunId>> runs = new ConcurrentHashMap<>();

    private record Key(String kind, long flow) {}

    public synchronized void add(RunId run, String kind, long flow) {
        runs.computeIfAbsent(new Key(kind, flow), unused -> new HashSet<>()).add(run);
    }

    public synchronized void remove(RunId run, String kind, long flow) {
        runs.computeIfPresent(new Key(kind, flow), (key, ofKey) -> {
            ofKey.remove(run);
            return ofKey.isEmpty() ? null : ofKey;
        });
    }

    /** It takes no lock, since every run calls it. */
    public boolean contains(String kind, long flow) {
        return !runs.isEmpty() && runs.containsKey(new Key(kind, flow));
    }
}
