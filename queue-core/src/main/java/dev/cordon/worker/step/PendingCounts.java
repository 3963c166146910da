package dev.cordon.worker.step;

import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The amounts that a run has counted for its batch, and has not yet stored. */
public final class PendingCounts {
    private static final int MAX_NAMES = 100;

    private final Set<String> names = new HashSet<>();
    private final Map<String, Long> amounts = new HashMap<>();

    public synchronized void add(String name, long amount) {
        if (!names.contains(name)) {
            if (names.size() == MAX_NAMES) {
                throw new IllegalArgumentException(
                        "A run can count under %s names, and %s is one more. Use a few fixed names."
                                .formatted(MAX_NAMES, Printable.quoted(name)));
            }
            names.add(Require.name("Count", name));
        }
        amounts.merge(name, amount, Math::addExact);
    }

    /** Returns the amounts, and begins again at zero. */
    public synchronized Map<String, Long> take() {
        Map<String, Long> taken = Map.copyOf(amounts);
        amounts.clear();
        return taken;
    }

    synchronized Map<String, Long> snapshot() {
        return Map.copyOf(amounts);
    }

    /** Drops what was counted since a snapshot. */
    synchronized void restore(Map<String, Long> snapshot) {
        amounts.clear();
        amounts.putAll(snapshot);
    }
}
