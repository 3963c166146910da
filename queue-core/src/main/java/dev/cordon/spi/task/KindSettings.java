package dev.cordon.spi.task;

import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings of a kind that workers store, so that SQL and workers that do not handle it apply the same rules.
 *
 * @param names all names of the kind, this one among them
 * @param atMostOnce kept with each worker, since what matters at a death is the rule under which the run started
 */
public record KindSettings(
        String name,
        List<String> names,
        String queue,
        int maxPayloadBytes,
        PoisonPolicy poison,
        Retention retention,
        Limits limits,
        boolean atMostOnce,
        Optional<CleanUp> cleanUp) {
    /** The kind that cleans up after this one, and the queue for its tasks until a worker has stored that kind's own. */
    public record CleanUp(String kind, String queue) {}

    /** One for the kind's name, and one for each alias. */
    public static List<KindSettings> of(TaskKind<?> kind) {
        List<String> names =
                Stream.concat(Stream.of(kind.name()), kind.aliases().stream()).toList();
        return names.stream()
                .map(name -> new KindSettings(
                        name,
                        names,
                        kind.queue(),
                        kind.maxPayloadBytes(),
                        kind.poison(),
                        kind.retention(),
                        kind.limits(),
                        kind.isAtMostOnce(),
                        kind.cleanUp().map(other -> new CleanUp(other.name(), other.queue()))))
                .toList();
    }
}
