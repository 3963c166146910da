package dev.cordon.policy;

import static java.util.stream.Collectors.toMap;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindSettings;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What becomes of suspects when others of their deaths keep surviving alone. Two unrelated kills make every long task a
 * suspect, and to run them all alone would be the outage. So each is pardoned one death, once: a killer among them shows
 * itself again, and costs one death more.
 */
public final class Pardons {
    private Pardons() {}

    /** Pardons those of the given kinds that can be. They return one by one, as after a first interruption. */
    public static List<Move> of(List<Entry> waiting, List<KindSettings> kinds, Duration heartbeat) {
        Map<String, PoisonPolicy> policies = kinds.stream().collect(toMap(KindSettings::name, KindSettings::poison));
        Duration gap = Inquest.gapBetweenReturns(heartbeat, waiting.size());
        List<Move> moves = new ArrayList<>();
        for (Entry task : waiting) {
            PoisonPolicy policy = policies.get(task.kind());
            if (policy != null && canBePardoned(task, policy)) {
                moves.add(Moves.of(task, Standings.pardoned(task.standing()))
                        .noting(
                                TaskEvent.Type.CLEARED,
                                "Cleared of its oldest death, since other suspects keep surviving alone.")
                        .waiting(Lane.AHEAD, gap.multipliedBy(moves.size()), Reason.RETRY));
            }
        }
        return moves;
    }

    private static boolean canBePardoned(Entry task, PoisonPolicy policy) {
        Standing standing = task.standing();
        return task.state() == TaskState.READY
                && task.lane() == Lane.ALONE
                && !standing.convicted()
                && !standing.strikes().isEmpty()
                && standing.strikes().stream().noneMatch(strike -> strike.pardoned() || strike.alone())
                && Suspects.lane(Standings.pardoned(standing), policy) == Lane.AHEAD
                && !Suspects.isHabitual(task.recentDeaths(), policy);
    }
}
