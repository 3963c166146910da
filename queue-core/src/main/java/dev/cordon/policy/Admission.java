package dev.cordon.policy;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.spi.Claim;
import dev.cordon.spi.Dispatch.Demand;
import dev.cordon.spi.Gate;
import dev.cordon.spi.Gate.Candidate;
import dev.cordon.spi.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses the tasks that pass a {@link Gate}. Those that were interrupted or handed back come first. Then the flows take
 * turns, one task each, from where the worker last left off. Only the head of a flow is looked at until it has passed, so a
 * blocked flow costs one look however long its backlog is.
 *
 * <p>A suspect that is due keeps a permit. It can start only after a drain, and would otherwise never find one free.
 */
public final class Admission {
    /** Bounds the time that a claim takes when nearly every flow is blocked. The next goes on from there. */
    private static final int MAX_LOOKS = 10_000;

    private static final int PAGE_GROWTH = 8;
    private static final Comparator<Candidate> LIKELIEST_FIRST = comparing(Candidate::lane)
            .thenComparingDouble(task -> -task.suspicion())
            .thenComparingLong(task -> task.claim().id());

    private final Gate gate;
    private final String kind;
    private final Permits permits;
    private final List<Candidate> chosen = new ArrayList<>();
    private long bytes;
    private long lastFlow = Gate.KIND;
    private boolean full;
    private boolean needsSlot;
    private boolean mayPrefetch;

    /**
     * What came of a visit to a gate.
     *
     * @param lastFlow where to go on from
     * @param needsSlot whether a task that could never be prefetched would have passed if a slot had been free
     * @param opensIn how long until a rate that held something back allows more
     */
    public record Result(List<Claim> claims, long lastFlow, boolean needsSlot, Optional<Duration> opensIn) {}

    private Admission(Gate gate, String kind) {
        this.gate = gate;
        this.kind = kind;
        this.permits = new Permits(gate);
    }

    /** Claims ordinary work, beginning after the given flow. Only a quick kind goes on into the demand's prefetch. */
    public static Result claim(Gate gate, String kind, boolean quick, Demand demand, long afterFlow) {
        Admission admission = new Admission(gate, kind);
        admission.lastFlow = afterFlow;
        if (!gate.isOnTrial()) {
            // Prefetched tasks start late and together, which a rate must not allow.
            admission.mayPrefetch = quick && !Permits.haveRate(gate.limits());
            admission.fill(admission.mayPrefetch ? demand : demand.withoutPrefetch());
        }
        return admission.take(false);
    }

    /** Claims the likeliest suspect. Of a kind on trial it claims any due task, never-interrupted ones first. */
    public static Result isolate(Gate gate, String kind, List<String> queues, boolean alone) {
        Admission admission = new Admission(gate, kind);
        admission.chooseOne(queues);
        return admission.take(alone);
    }

    /** What {@link #isolate} would claim. It claims nothing. */
    public static Result preview(Gate gate, String kind, List<String> queues) {
        Admission admission = new Admission(gate, kind);
        admission.chooseOne(queues);
        return admission.result(admission.chosen);
    }

    private void fill(Demand demand) {
        List<Candidate> returned = returned(List.of(demand.queue()));
        setAsideForSuspects(returned, 1);
        for (Candidate task : returned) {
            if (task.lane() == Lane.AHEAD && task.claim().kind().equals(kind) && !full) {
                offer(task, demand);
            }
        }
        List<Long> open = new ArrayList<>(goRound(demand));
        open.removeIf(flow -> permits.left(flow) <= 0);
        int room = Math.min(room(demand), permits.left(Gate.KIND));
        if (!full && room > 0 && !open.isEmpty()) {
            Set<Long> taken = chosen.stream().map(task -> task.claim().id()).collect(toSet());
            int most = open.stream().mapToInt(permits::left).max().orElseThrow();
            for (Candidate task :
                    gate.backlog(demand.queue(), open, 1 + Math.min(most, (room - 1) / open.size() + 1))) {
                if (!full && !taken.contains(task.claim().id())) {
                    offer(task, demand);
                }
            }
        }
    }

    private void chooseOne(List<String> queues) {
        List<Candidate> returned = returned(queues);
        if (gate.isOnTrial()) {
            setAsideForSuspects(returned, 1);
            for (String queue : queues) {
                if (chosen.isEmpty()) {
                    lastFlow = Gate.KIND;
                    goRound(new Demand(queue, 1, 0, Long.MAX_VALUE));
                }
            }
            setAsideForSuspects(returned, -1);
        }
        if (chosen.isEmpty()) {
            returned.stream()
                    .filter(task -> task.claim().kind().equals(kind) && (task.lane() == Lane.ALONE || gate.isOnTrial()))
                    .filter(task -> permits.allow(task.flow()))
                    .min(LIKELIEST_FIRST)
                    .ifPresent(chosen::add);
        }
    }

    /** Offers the head of each flow, once round at most, and returns the flows whose heads passed. */
    private List<Long> goRound(Demand demand) {
        List<Long> passed = new ArrayList<>();
        long start = lastFlow;
        long after = start;
        boolean wrapped = false;
        int size = Math.min(room(demand), permits.left(Gate.KIND)) + 1;
        for (int looks = MAX_LOOKS; looks > 0 && goesOn(); ) {
            int asked = Math.min(size, looks);
            List<Candidate> heads = gate.heads(demand.queue(), after, asked);
            permits.load(heads.stream().map(Candidate::flow).toList());
            for (Candidate head : heads) {
                if (!goesOn() || (wrapped && head.flow() > start)) {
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
                size = Math.min(MAX_LOOKS, size * PAGE_GROWTH);
            } else if (wrapped || start == Gate.KIND) {
                break;
            } else {
                wrapped = true;
                after = Gate.KIND;
            }
        }
        return passed;
    }

    private boolean goesOn() {
        return !full && permits.left(Gate.KIND) > 0;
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
            permits.setAside(task.flow(), 1);
        }
        return !full;
    }

    private int room(Demand demand) {
        return demand.slots() + demand.prefetch() - chosen.size();
    }

    private List<Candidate> returned(List<String> queues) {
        // A tick can inherit a lane and never have had its turn.
        List<Candidate> returned =
                gate.returned(queues).stream().filter(task -> !task.behind()).toList();
        permits.load(returned.stream().map(Candidate::flow).distinct().toList());
        return returned;
    }

    private void setAsideForSuspects(List<Candidate> returned, int each) {
        returned.stream()
                .filter(task -> task.lane() == Lane.ALONE)
                .forEach(suspect -> permits.setAside(suspect.flow(), each));
    }

    private Result take(boolean alone) {
        List<Candidate> taken = chosen.isEmpty() ? chosen : gate.take(chosen, alone);
        permits.spend(taken.stream().map(Candidate::flow).toList());
        return result(taken);
    }

    private Result result(List<Candidate> tasks) {
        return new Result(tasks.stream().map(Candidate::claim).toList(), lastFlow, needsSlot, permits.opensIn());
    }
}
