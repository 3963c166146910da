package dev.cordon.testkit.memory.table;

import dev.cordon.HeldKey;
import dev.cordon.flow.RunnableTasks;
import dev.cordon.spi.flow.Flows;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The longest hold that a snooze has put on each flow key. */
public final class KeyHoldTable {
    private final Map<String, Map<Long, HeldKey>> byKind = new HashMap<>();

    void add(HeldKey hold, Instant now) {
        Map<Long, HeldKey> byFlow = byKind.computeIfAbsent(hold.kind(), unused -> new HashMap<>());
        byFlow.values().removeIf(old -> old.until().isBefore(now.minus(RunnableTasks.GRACE)));
        byFlow.merge(Flows.of(hold.flowKey()), hold, (old, next) -> next.until().isAfter(old.until()) ? next : old);
    }

    /** When the hold of a flow ends, under any of a kind's names. That may have passed. */
    public Optional<Instant> end(List<String> names, long flow) {
        return names.stream()
                .flatMap(name ->
                        Stream.ofNullable(byKind.getOrDefault(name, Map.of()).get(flow)))
                .map(HeldKey::until)
                .max(Comparator.naturalOrder());
    }

    public Stream<HeldKey> endingAfter(Instant time) {
        return byKind.values().stream()
                .flatMap(byFlow -> byFlow.values().stream())
                .filter(hold -> hold.until().isAfter(time));
    }
}
