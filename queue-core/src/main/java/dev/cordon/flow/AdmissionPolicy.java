package dev.cordon.flow;

import static java.util.Comparator.comparing;

import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Lane;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Chooses the task of a kind to run in isolation, among those that its limits and its order allow to start. */
public final class AdmissionPolicy {
    /** Bounds the time that a choice takes when nearly every flow is blocked. */
    private static final int MAX_FLOWS_READ = 10_000;

    private static final int PAGE_GROWTH = 8;
    private static final Comparator<Candidate> LIKELIEST_FIRST = comparing(Candidate::lane)
            .thenComparingDouble(task -> -task.suspicion())
            .thenComparingLong(task -> task.claim().id());

    private AdmissionPolicy() {}

    /** Chooses the likeliest suspect. Of a kind on trial it chooses any due task, never-interrupted ones first. */
    public static AdmissionRule isolate(String kind, List<String> queues, Admission.Action action) {
        return (state, candidates) -> {
            Permits permits = new Permits(state, candidates);
            List<Candidate> requeued = permits.loadOutsideBacklog(queues);
            Optional<Candidate> chosen = Optional.empty();
            if (state.onTrial()) {
                permits.reserveForSuspects(requeued, 1);
                for (String queue : queues) {
                    chosen = chosen.or(() -> firstAllowed(queue, candidates, permits));
                }
                permits.reserveForSuspects(requeued, -1);
            }
            chosen = chosen.or(() -> requeued.stream()
                    .filter(task -> task.claim().kind().equals(kind) && (task.lane() == Lane.ALONE || state.onTrial()))
                    .filter(task -> permits.allow(task.flow()))
                    .min(LIKELIEST_FIRST));
            if (action != Admission.Action.NONE) {
                permits.spend(chosen.stream().map(Candidate::flow).toList(), Duration.ZERO);
            }
            return new Admission(chosen, action, permits.changedWindows(), permits.opensIn());
        };
    }

    private static Optional<Candidate> firstAllowed(String queue, Candidates candidates, Permits permits) {
        long after = Flows.KIND;
        for (int size = 2; size < MAX_FLOWS_READ && permits.left(Flows.KIND) > 0; size *= PAGE_GROWTH) {
            List<Candidate> heads = candidates.heads(queue, after, size);
            permits.load(heads.stream().map(Candidate::flow).toList());
            Optional<Candidate> allowed = heads.stream()
                    .filter(head -> !head.behind() && permits.allow(head.flow()))
                    .findFirst();
            if (allowed.isPresent() || heads.size() < size) {
                return allowed;
            }
            after = heads.get(size - 1).flow();
        }
        return Optional.empty();
    }
}
