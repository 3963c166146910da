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
 * Finds due tasks that neither a rate nor their key's order holds back, so that an overview can tell waiting from a stall.
 *  A limit on running tasks is no excuse: like a lack of slots, it ends when runs succeed.
 */
public final class RunnableTasks {
    private static final int PAGE = 1000;
    private static final int MAX_PAGES = 10;

    /** How long a worker may take to use a rate that has opened again. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    /** A high rate opens a little at a time, and so is in full use while up to this part of it is free. */
    private static final int SLACK = 16;

    private RunnableTasks() {}

    /** Whether a kind with these limits can have due tasks that are not runnable. */
    public static boolean canBlock(Limits limits) {
        return Permits.haveRate(limits) || limits.order() != KeyOrder.ANY;
    }

    /** The ids of some that are first in line, which are none only if there are none. Empty if there are too many keys to tell. */
    public static Optional<List<Long>> find(
            Candidates candidates, Limits limits, Instant now, String queue, String kind) {
        if (limits.rateLimit()
                .filter(rate -> isUsedUp(now, rate, candidates.windows(List.of(Flows.KIND)), Flows.KIND))
                .isPresent()) {
            return Optional.of(List.of());
        }
        List<Candidate> returned = candidates.outsideBacklog(List.of(queue)).stream()
                .filter(task -> task.claim().kind().equals(kind))
                .toList();
        List<Long> found = new ArrayList<>(unblocked(candidates, limits, now, returned));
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
        Map<Long, RateWindow> starts = perKey.isEmpty() || tasks.isEmpty()
                ? Map.of()
                : candidates.windows(tasks.stream().map(Candidate::flow).toList());
        return tasks.stream()
                .filter(task -> !task.behind())
                .filter(task -> perKey.filter(rate -> isUsedUp(now, rate, starts, task.flow()))
                        .isEmpty())
                .map(task -> task.claim().id())
                .toList();
    }

    private static boolean isUsedUp(Instant now, Limits.Rate rate, Map<Long, RateWindow> starts, long flow) {
        int lately = starts.getOrDefault(flow, RateWindow.NONE).countAt(now.minus(GRACE));
        return lately >= rate.starts() - rate.starts() / SLACK;
    }
}
