package dev.cordon.flow;

import dev.cordon.spi.claim.ClaimRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts what is left of a worker's caps during one claim. */
public final class RemainingCaps {
    private final Map<String, ClaimRequest.Cap> byKind = new HashMap<>();
    private final Map<ClaimRequest.Cap, Integer> taken = new HashMap<>();

    public RemainingCaps(List<ClaimRequest.Cap> caps) {
        caps.forEach(cap -> cap.names().forEach(name -> byKind.put(name, cap)));
    }

    /** The names of one kind share a cap. */
    public Optional<ClaimRequest.Cap> of(String kind) {
        return Optional.ofNullable(byKind.get(kind));
    }

    public int left(String kind) {
        return of(kind).map(cap -> cap.most() - taken.getOrDefault(cap, 0)).orElse(Integer.MAX_VALUE);
    }

    public void take(String kind, int tasks) {
        of(kind).ifPresent(cap -> taken.merge(cap, tasks, Integer::sum));
    }
}
