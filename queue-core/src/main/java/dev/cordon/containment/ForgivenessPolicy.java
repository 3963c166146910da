package dev.cordon.containment;

import static java.util.stream.Collectors.toMap;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.transition.TransitionBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Forgives suspects one interruption when other suspects of the same deaths keep surviving alone. Two unrelated kills
 * make every long task a suspect, and running them all alone would stall the queue. Each task is forgiven only once, so
 * a culprit among them causes one extra death.
 */
public final class ForgivenessPolicy {
    private ForgivenessPolicy() {}

    /** Forgives the eligible tasks of the given kinds. They become due one by one, as after a first interruption. */
    public static List<Transition> decide(List<StoredTask> waiting, List<KindSettings> kinds, Duration heartbeat) {
        Map<String, PoisonPolicy> policies = kinds.stream().collect(toMap(KindSettings::name, KindSettings::poison));
        Duration gap = DeathPolicy.gapBetweenReturns(heartbeat, waiting.size());
        List<Transition> transitions = new ArrayList<>();
        for (StoredTask task : waiting) {
            PoisonPolicy policy = policies.get(task.kind());
            if (policy != null && canBeForgiven(task, policy)) {
                transitions.add(TransitionBuilder.of(task, CounterUpdates.forgiven(task.counters()))
                        .withEvent(
                                TaskEvent.Type.CLEARED,
                                "Cleared of its oldest death, since other suspects keep surviving alone.")
                        .waiting(Lane.AHEAD, gap.multipliedBy(transitions.size()), Reason.RETRY));
            }
        }
        return transitions;
    }

    private static boolean canBeForgiven(StoredTask task, PoisonPolicy policy) {
        TaskCounters counters = task.counters();
        return task.state() == TaskState.READY
                && task.lane() == Lane.ALONE
                && !counters.blamed()
                && !counters.evidence().isEmpty()
                && counters.evidence().stream()
                        .noneMatch(interruption -> interruption.forgiven() || interruption.alone())
                && SuspectPolicy.lane(CounterUpdates.forgiven(counters), policy) == Lane.AHEAD
                && !SuspectPolicy.diesOften(task.recentDeaths(), policy);
    }
}
