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
 * What becomes of suspects when others of their deaths keep surviving alone. Two unrelated kills make every long task a
 * suspect, and to run them all alone would be the outage. So each is pardoned one death, once: a killer among them shows
 * itself again, and costs one death more.
 */
public final class ForgivenessPolicy {
    private ForgivenessPolicy() {}

    /** Pardons those of the given kinds that can be. They return one by one, as after a first interruption. */
    public static List<Transition> decide(List<StoredTask> waiting, List<KindSettings> kinds, Duration heartbeat) {
        Map<String, PoisonPolicy> policies = kinds.stream().collect(toMap(KindSettings::name, KindSettings::poison));
        Duration gap = DeathPolicy.gapBetweenReturns(heartbeat, waiting.size());
        List<Transition> moves = new ArrayList<>();
        for (StoredTask task : waiting) {
            PoisonPolicy policy = policies.get(task.kind());
            if (policy != null && canBeForgiven(task, policy)) {
                moves.add(TransitionBuilder.of(task, CounterUpdates.forgiven(task.counters()))
                        .withEvent(
                                TaskEvent.Type.CLEARED,
                                "Cleared of its oldest death, since other suspects keep surviving alone.")
                        .waiting(Lane.AHEAD, gap.multipliedBy(moves.size()), Reason.RETRY));
            }
        }
        return moves;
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
