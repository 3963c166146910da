package dev.cordon.flow;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.flow.KindState;
import dev.cordon.spi.task.Lane;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Chooses the tasks of a kind that its limits and its order allow to start. Those that were interrupted or handed back
 * come first. Then the flows take turns, one task each, from where the worker last left off. The rest of a flow is read
 * only once its first task is admitted, so a blocked flow costs one read however long its backlog is.
 *
 * <p>A suspect that is due has a permit reserved for it. It can start only after a drain, when other tasks would
 * otherwise have taken every permit.
 */
public final class AdmissionPolicy {
    /**
     * Bounds the time that a claim takes when nearly every flow is blocked. The next claim resumes where this one
     * stopped.
     */
    private static final int MAX_FLOWS_READ = 10_000;

    private static final int PAGE_GROWTH = 8;
    private static final Comparator<Candidate> LIKELIEST_FIRST = comparing(Candidate::lane)
            .thenComparingDouble(task -> -task.suspicion())
            .thenComparingLong(task -> task.claim().id());

    private final KindState state;
    private final Candidates candidates;
    private final String kind;
    private final Permits permits;
    private final List<Candidate> chosen = new ArrayList<>();
    private long bytes;
    private long lastFlow = Flows.KIND;
    private boolean full;
    private boolean needsSlot;
    private boolean mayPrefetch;

    private AdmissionPolicy(KindState state, Candidates candidates, String kind) {
        this.state = state;
        this.candidates = candidates;
        this.kind = kind;
        this.permits = new Permits(state, candidates);
    }

    /** Claims ordinary work, beginning after the given flow. Only a quick kind goes on into the demand's prefetch. */
    public static AdmissionRule claim(String kind, boolean quick, Demand demand, long afterFlow) {
        return (state, candidates) -> {
            AdmissionPolicy policy = new AdmissionPolicy(state, candidates, kind);
            policy.lastFlow = afterFlow;
            if (!state.onTrial()) {
                // Prefetched tasks start late and together, which a rate must not allow.
                policy.mayPrefetch = quick && !Permits.haveRate(state.limits());
                policy.fill(policy.mayPrefetch ? demand : demand.withoutPrefetch());
            }
            return policy.decision(Admission.Action.CLAIM);
        };
    }

    /** Chooses the likeliest suspect. Of a kind on trial it chooses any due task, never-interrupted ones first. */
    public static AdmissionRule isolate(String kind, List<String> queues, Admission.Action action) {
        return (state, candidates) -> {
            AdmissionPolicy policy = new AdmissionPolicy(state, candidates, kind);
            policy.chooseOne(queues);
            return policy.decision(action);
        };
    }

    private void fill(Demand demand) {
        List<Candidate> requeued = outsideBacklog(List.of(demand.queue()));
        reserveForSuspects(requeued, 1);
        for (Candidate task : requeued) {
            if (task.lane() == Lane.AHEAD && task.claim().kind().equals(kind) && !full) {
                offer(task, demand);
            }
        }
        List<Long> openFlows = new ArrayList<>(offerHeads(demand));
        openFlows.removeIf(flow -> permits.left(flow) <= 0);
        int room = Math.min(room(demand), permits.left(Flows.KIND));
        if (!full && room > 0 && !openFlows.isEmpty()) {
            Set<Long> taken = chosen.stream().map(task -> task.claim().id()).collect(toSet());
            int mostPermits = openFlows.stream().mapToInt(permits::left).max().orElseThrow();
            for (Candidate task : candidates.backlog(
                    demand.queue(), openFlows, 1 + Math.min(mostPermits, (room - 1) / openFlows.size() + 1))) {
                if (!full && !taken.contains(task.claim().id())) {
                    offer(task, demand);
                }
            }
        }
    }

    private void chooseOne(List<String> queues) {
        List<Candidate> requeued = outsideBacklog(queues);
        if (state.onTrial()) {
            reserveForSuspects(requeued, 1);
            for (String queue : queues) {
                if (chosen.isEmpty()) {
                    lastFlow = Flows.KIND;
                    offerHeads(new Demand(queue, 1, 0, Long.MAX_VALUE));
                }
            }
            reserveForSuspects(requeued, -1);
        }
        if (chosen.isEmpty()) {
            requeued.stream()
                    .filter(task -> task.claim().kind().equals(kind) && (task.lane() == Lane.ALONE || state.onTrial()))
                    .filter(task -> permits.allow(task.flow()))
                    .min(LIKELIEST_FIRST)
                    .ifPresent(chosen::add);
        }
    }

    /** Offers the first task of each flow at most once, and returns the flows whose first tasks were admitted. */
    private List<Long> offerHeads(Demand demand) {
        List<Long> admitted = new ArrayList<>();
        long start = lastFlow;
        long after = start;
        boolean wrapped = false;
        int size = Math.min(room(demand), permits.left(Flows.KIND)) + 1;
        for (int readsLeft = MAX_FLOWS_READ; readsLeft > 0 && hasRoom(); ) {
            int asked = Math.min(size, readsLeft);
            List<Candidate> heads = candidates.heads(demand.queue(), after, asked);
            permits.load(heads.stream().map(Candidate::flow).toList());
            for (Candidate head : heads) {
                if (!hasRoom() || (wrapped && head.flow() > start)) {
                    return admitted;
                }
                if (!head.behind() && offer(head, demand)) {
                    admitted.add(head.flow());
                }
                after = head.flow();
                lastFlow = full ? lastFlow : after;
            }
            readsLeft -= heads.size();
            if (heads.size() == asked) {
                size = Math.min(MAX_FLOWS_READ, size * PAGE_GROWTH);
            } else if (wrapped || start == Flows.KIND) {
                break;
            } else {
                wrapped = true;
                after = Flows.KIND;
            }
        }
        return admitted;
    }

    private boolean hasRoom() {
        return !full && permits.left(Flows.KIND) > 0;
    }

    private boolean offer(Candidate task, Demand demand) {
        if (!permits.allow(task.flow())) {
            return false;
        }
        boolean prefetchable = task.lane() == Lane.BACKLOG && mayPrefetch;
        boolean noSlot = prefetchable ? room(demand) <= 0 : chosen.size() >= demand.slots();
        full = noSlot || !demand.fits(chosen.size() + 1, bytes + task.claim().payloadBytes());
        needsSlot = noSlot && !prefetchable;
        if (!full) {
            chosen.add(task);
            bytes += task.claim().payloadBytes();
            permits.reserve(task.flow(), 1);
        }
        return !full;
    }

    private int room(Demand demand) {
        return demand.slots() + demand.prefetch() - chosen.size();
    }

    private List<Candidate> outsideBacklog(List<String> queues) {
        // A tick can inherit a lane other than the backlog, and still be behind an earlier task of its flow.
        List<Candidate> requeued = candidates.outsideBacklog(queues).stream()
                .filter(task -> !task.behind())
                .toList();
        permits.load(requeued.stream().map(Candidate::flow).distinct().toList());
        return requeued;
    }

    private void reserveForSuspects(List<Candidate> requeued, int each) {
        requeued.stream()
                .filter(task -> task.lane() == Lane.ALONE)
                .forEach(suspect -> permits.reserve(suspect.flow(), each));
    }

    private Admission decision(Admission.Action action) {
        if (action != Admission.Action.NONE) {
            permits.spend(chosen.stream().map(Candidate::flow).toList());
        }
        return new Admission(chosen, action, permits.changedWindows(), lastFlow, needsSlot, permits.opensIn());
    }
}
