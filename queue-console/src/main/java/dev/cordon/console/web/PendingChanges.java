package dev.cordon.console.web;

import dev.cordon.console.operations.admin.BulkChange;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps the changes that await confirmation or are under way, within limits of number, memory and time. */
final class PendingChanges {
    private static final int MAX_CHANGES = 200;
    private static final long MAX_BYTES = 32 << 20;
    private static final Duration MAX_IDLE = Duration.ofHours(1);

    /** The least recently used comes first. */
    private final Map<String, Pending> changes = new LinkedHashMap<>();

    private record Pending(BulkChange change, long bytes, long usedAt) {}

    /** Keeps a change, or records that it was used. The caller must be the only thread that uses the change. */
    synchronized void put(String key, BulkChange change) {
        changes.remove(key);
        changes.put(key, new Pending(change, change.plan().bytes(), System.nanoTime()));
        long bytes = changes.values().stream().mapToLong(Pending::bytes).sum();
        Iterator<Pending> oldest = changes.values().iterator();
        while (changes.size() > MAX_CHANGES || (bytes > MAX_BYTES && changes.size() > 1)) {
            bytes -= oldest.next().bytes();
            oldest.remove();
        }
    }

    synchronized Optional<BulkChange> find(String key) {
        long now = System.nanoTime();
        changes.values().removeIf(pending -> now - pending.usedAt() > MAX_IDLE.toNanos());
        return Optional.ofNullable(changes.get(key)).map(Pending::change);
    }
}
