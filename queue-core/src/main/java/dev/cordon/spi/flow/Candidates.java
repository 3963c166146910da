package dev.cordon.spi.flow;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Reads the due tasks, the rate windows and the key holds of one kind, during one call to a store. Paused queues appear empty. */
public interface Candidates {
    /** The due tasks outside the backlog, under any name of the kind, in the order in which they are claimed. */
    List<Candidate> outsideBacklog(List<String> queues);

    /** The first task of each of the next flows that have a backlog, by flow. */
    List<Candidate> heads(String queue, long afterFlow, int limit);

    /** The stored windows of these flows, or of {@link Flows#KIND}. One that has expired may be left out. */
    Map<Long, RateWindow> windows(Collection<Long> flows);

    /** When the longest hold of each of these flows ends, if it has one. One that has ended may be left out. */
    Map<Long, Instant> holds(Collection<Long> flows);
}
