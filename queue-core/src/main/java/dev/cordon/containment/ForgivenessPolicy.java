package dev.cordon.containment;

import static java.util.stream.Collectors.toMap;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.TransitionBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Lets suspects return among other work when other suspects of the same deaths keep surviving alone. In a quiet fleet two unrelated
 * kills make every long task a suspect, and running them all alone would stall the queue. Their counts stay, so this happens once to
 * each, and a culprit among them causes one extra death.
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
                transitions.add(TransitionBuilder.of(task, task.counters())
                        .withEvent(
                                TaskEvent.Type.CLEARED,
                                "No longer a suspect, since other suspects keep surviving alone.")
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
                && !counters.deaths().isEmpty()
                && counters.deaths().size() < policy.quarantineAfterInterruptions()
                && counters.deaths().stream().noneMatch(Interruption::alone);
    }
}
