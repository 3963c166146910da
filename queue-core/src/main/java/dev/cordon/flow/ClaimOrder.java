package dev.cordon.flow;

import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.flow.Flows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Remembers whose turn it is in one worker's claims: which backlog goes first, and which flow within each. */
public final class ClaimOrder {
    private final Map<Backlog, Long> servedAt = new HashMap<>();
    private final Map<Backlog, Long> lastFlows = new HashMap<>();
    private final long firstFlow;
    private long turns;

    /** Workers begin at different flows, so that short-lived ones do not all serve the same few. */
    public ClaimOrder(long worker) {
        this.firstFlow = Flows.of(Long.toString(worker));
    }

    /** The backlog that gave a task least recently is first. */
    public Comparator<Backlog> comparator() {
        return Comparator.<Backlog>comparingLong(backlog -> servedAt.getOrDefault(backlog, 0L))
                .thenComparing(Backlog::queue)
                .thenComparing(Backlog::kind);
    }

    public void markServed(Backlog backlog) {
        servedAt.put(backlog, ++turns);
    }

    /** The next turn in a kind's backlog goes to the first flow after this one, and from the last flow to the first. */
    public long lastFlow(Backlog backlog) {
        return lastFlows.getOrDefault(backlog, firstFlow);
    }

    public void setLastFlow(Backlog backlog, long flow) {
        lastFlows.put(backlog, flow);
    }
}
