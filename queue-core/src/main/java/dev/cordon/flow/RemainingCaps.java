package dev.cordon.flow;

import dev.cordon.spi.claim.ClaimRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts what is left of a worker's caps during one claim. */
public final class RemainingCaps {
    /** The names of one kind share a counter. */
    private final Map<String, int[]> left = new HashMap<>();

    public RemainingCaps(List<ClaimRequest.Cap> caps) {
        for (ClaimRequest.Cap cap : caps) {
            int[] counter = {cap.most()};
            cap.names().forEach(name -> left.put(name, counter));
        }
    }

    public boolean applyTo(String kind) {
        return left.containsKey(kind);
    }

    public int left(String kind) {
        int[] counter = left.get(kind);
        return counter == null ? Integer.MAX_VALUE : counter[0];
    }

    public void take(String kind, int tasks) {
        int[] counter = left.get(kind);
        if (counter != null) {
            counter[0] -= tasks;
        }
    }
}
