package dev.cordon.flow;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.flow.RateWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the due tasks that no rate, no hold and no key's order blocks, so that an overview can tell waiting from a
 * stall. A limit on running tasks does not count as blocking: like a lack of slots, it ends when runs succeed.
 */
public final class RunnableTasks {
    private static final int PAGE = 1000;
    private static final int MAX_PAGES = 10;

    /** How long a worker may take to use a rate that has opened again, or a key whose hold has ended. Stores keep holds this long. */
    public static final Duration GRACE = Duration.ofMinutes(1);

    /** A high rate frees its starts gradually, so it counts as used up while at most one in this many is free. */
    private static final int SLACK = 16;

    private RunnableTasks() {}

    /** Whether a kind with these limits can have due tasks that are not runnable, though no key is held. */
    public static boolean canBlock(Limits limits) {
        return Permits.haveRate(limits) || limits.order() != KeyOrder.ANY;
    }

    /**
     * The ids of some runnable tasks that are first in their flows. The list is empty only if no task is runnable.
     * There is no list if there are too many keys to tell.
     */
    public static Optional<List<Long>> find(
            Candidates candidates, Limits limits, Instant now, String queue, String kind) {
        if (limits.rateLimit()
                .filter(rate -> isUsedUp(now, rate, candidates.windows(List.of(Flows.KIND)), Flows.KIND))
                .isPresent()) {
            return Optional.of(List.of());
        }
        List<Candidate> requeued = candidates.outsideBacklog(List.of(queue)).stream()
                .filter(task -> task.claim().kind().equals(kind))
                .toList();
        List<Long> found = new ArrayList<>(unblocked(candidates, limits, now, requeued));
        long after = Flows.KIND;
        for (int page = 0; page < MAX_PAGES; page++) {
            List<Candidate> heads = candidates.heads(queue, after, PAGE);
            found.addAll(unblocked(candidates, limits, now, heads));
            if (heads.size() < PAGE || !found.isEmpty()) {
                return Optional.of(found);
            }
            after = heads.get(PAGE - 1).flow();
        }
        return Optional.empty();
    }

    private static List<Long> unblocked(Candidates candidates, Limits limits, Instant now, List<Candidate> tasks) {
        Optional<Limits.Rate> perKey = limits.rateLimitPerKey();
        Map<Long, RateWindow> windows = perKey.isEmpty() || tasks.isEmpty()
                ? Map.of()
                : candidates.windows(tasks.stream().map(Candidate::flow).toList());
        Map<Long, Instant> holds =
                candidates.holds(tasks.stream().map(Candidate::flow).toList());
        return tasks.stream()
                .filter(task -> !task.behind())
                .filter(task -> holds.getOrDefault(task.flow(), Instant.MIN).isBefore(now.minus(GRACE)))
                .filter(task -> perKey.filter(rate -> isUsedUp(now, rate, windows, task.flow()))
                        .isEmpty())
                .map(task -> task.claim().id())
                .toList();
    }

    private static boolean isUsedUp(Instant now, Limits.Rate rate, Map<Long, RateWindow> windows, long flow) {
        int recent = windows.getOrDefault(flow, RateWindow.NONE).countAt(now.minus(GRACE));
        return recent >= rate.starts() - rate.starts() / SLACK;
    }
}
