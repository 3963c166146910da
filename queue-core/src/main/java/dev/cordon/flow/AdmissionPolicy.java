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
 * Chooses the tasks of a kind that its limits and its order allow to start. Those that were interrupted or handed back come first. Then the flows take
 * turns, one task each, from where the worker last left off. Only the head of a flow is looked at until it has passed, so a
 * blocked flow costs one look however long its backlog is.
 *
 * <p>A suspect that is due keeps a permit. It can start only after a drain, and would otherwise never find one free.
 */
public final class AdmissionPolicy {
    /** Bounds the time that a claim takes when nearly every flow is blocked. The next goes on from there. */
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
        List<Candidate> returned = outsideBacklog(List.of(demand.queue()));
        reserveForSuspects(returned, 1);
        for (Candidate task : returned) {
            if (task.lane() == Lane.AHEAD && task.claim().kind().equals(kind) && !full) {
                offer(task, demand);
            }
        }
        List<Long> open = new ArrayList<>(offerHeads(demand));
        open.removeIf(flow -> permits.left(flow) <= 0);
        int room = Math.min(room(demand), permits.left(Flows.KIND));
        if (!full && room > 0 && !open.isEmpty()) {
            Set<Long> taken = chosen.stream().map(task -> task.claim().id()).collect(toSet());
            int most = open.stream().mapToInt(permits::left).max().orElseThrow();
            for (Candidate task :
                    candidates.backlog(demand.queue(), open, 1 + Math.min(most, (room - 1) / open.size() + 1))) {
                if (!full && !taken.contains(task.claim().id())) {
                    offer(task, demand);
                }
            }
        }
    }

    private void chooseOne(List<String> queues) {
        List<Candidate> returned = outsideBacklog(queues);
        if (state.onTrial()) {
            reserveForSuspects(returned, 1);
            for (String queue : queues) {
                if (chosen.isEmpty()) {
                    lastFlow = Flows.KIND;
                    offerHeads(new Demand(queue, 1, 0, Long.MAX_VALUE));
                }
            }
            reserveForSuspects(returned, -1);
        }
        if (chosen.isEmpty()) {
            returned.stream()
                    .filter(task -> task.claim().kind().equals(kind) && (task.lane() == Lane.ALONE || state.onTrial()))
                    .filter(task -> permits.allow(task.flow()))
                    .min(LIKELIEST_FIRST)
                    .ifPresent(chosen::add);
        }
    }

    /** Offers the head of each flow, once round at most, and returns the flows whose heads passed. */
    private List<Long> offerHeads(Demand demand) {
        List<Long> passed = new ArrayList<>();
        long start = lastFlow;
        long after = start;
        boolean wrapped = false;
        int size = Math.min(room(demand), permits.left(Flows.KIND)) + 1;
        for (int looks = MAX_FLOWS_READ; looks > 0 && hasRoom(); ) {
            int asked = Math.min(size, looks);
            List<Candidate> heads = candidates.heads(demand.queue(), after, asked);
            permits.load(heads.stream().map(Candidate::flow).toList());
            for (Candidate head : heads) {
                if (!hasRoom() || (wrapped && head.flow() > start)) {
                    return passed;
                }
                if (!head.behind() && offer(head, demand)) {
                    passed.add(head.flow());
                }
                after = head.flow();
                lastFlow = full ? lastFlow : after;
            }
            looks -= heads.size();
            if (heads.size() == asked) {
                size = Math.min(MAX_FLOWS_READ, size * PAGE_GROWTH);
            } else if (wrapped || start == Flows.KIND) {
                break;
            } else {
                wrapped = true;
                after = Flows.KIND;
            }
        }
        return passed;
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
        full = noSlot || (!chosen.isEmpty() && bytes + task.claim().payloadBytes() > demand.bytes());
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
        // A tick can inherit a lane and never have had its turn.
        List<Candidate> returned = candidates.outsideBacklog(queues).stream()
                .filter(task -> !task.behind())
                .toList();
        permits.load(returned.stream().map(Candidate::flow).distinct().toList());
        return returned;
    }

    private void reserveForSuspects(List<Candidate> returned, int each) {
        returned.stream()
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
