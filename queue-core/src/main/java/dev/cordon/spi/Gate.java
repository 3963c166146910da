package dev.cordon.spi;

import dev.cordon.Limits;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One kind's tasks, shown to one worker while no other can claim a task that a limit applies to. It lasts for one call.
 *
 * <p>A permit is nothing but a running task, so there is no count to drift, and a dead worker's permits come back with its
 * tasks. A <em>flow</em> is a number that stands for a flow key. The queues that are paused seem empty.
 */
public interface Gate {
    /** The flow of tasks that have no key. Those of keys are greater. */
    long NO_KEY = 0;

    /** Stands for the kind as a whole, and comes before every flow. */
    long KIND = -1;

    /** One more than the first 60 bits of the key's SHA-256. */
    static long flow(@Nullable String key) {
        try {
            return key == null
                    ? NO_KEY
                    : (ByteBuffer.wrap(MessageDigest.getInstance("SHA-256")
                                                    .digest(key.getBytes(StandardCharsets.UTF_8)))
                                            .getLong()
                                    >>> 4)
                            + 1;
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    Instant now();

    Limits limits();

    boolean isOnTrial();

    /** How many tasks of each flow were taken through a gate and still run, under any name of the kind and in any queue. */
    Map<Long, Integer> running();

    /** The due tasks outside the backlog, under any name of the kind, in the order of {@link Dispatch#claim}. */
    List<Candidate> returned(List<String> queues);

    /** The first in line of each of the next flows that have a backlog, by flow. */
    List<Candidate> heads(String queue, long afterFlow, int limit);

    /** The first few in line of each of these flows: all the firsts in the flows' order, then all the seconds, and so on. */
    List<Candidate> backlog(String queue, List<Long> flows, int each);

    /** What was last stored for these flows, or for {@link #KIND}. It may be left out once it is all past. */
    Map<Long, Starts> starts(Collection<Long> flows);

    void store(Map<Long, Starts> starts);

    /** Claims those that have not been changed meanwhile, and returns them in the given order. */
    List<Candidate> take(List<Candidate> chosen, boolean alone);

    /**
     * A task that is due. Its claim has the number that it gets if it is taken at this gate.
     *
     * @param behind for a head or a task outside the backlog, whether the kind's order makes it wait for an earlier task of its flow that does not run
     */
    record Candidate(Claim claim, long flow, Lane lane, double suspicion, boolean behind) {}
}
