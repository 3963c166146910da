package dev.cordon.spi.task;

import dev.cordon.KindStatus;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings of a kind that workers store, so that SQL and workers that do not handle it apply the same rules.
 *
 * @param names all names of the kind, this one among them
 * @param disagreements the settings that differed, if these were merged from those of several workers
 */
public record KindSettings(
        String name,
        List<String> names,
        String queue,
        int maxPayloadBytes,
        PoisonPolicy poison,
        Retention retention,
        Limits limits,
        KindStatus.Handling handling,
        Optional<CleanUp> cleanUp,
        List<KindStatus.Setting> disagreements) {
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
                        handling(kind),
                        kind.cleanUp().map(other -> new CleanUp(other.name(), other.queue())),
                        List.of()))
                .toList();
    }

    /** Kept with each worker, since what matters at a death is the rule under which the run started. */
    public boolean atMostOnce() {
        return handling.atMostOnce();
    }

    private static KindStatus.Handling handling(TaskKind<?> kind) {
        return new KindStatus.Handling(
                kind.timeout(),
                kind.backoff(),
                kind.isAtMostOnce(),
                kind.maxRunningPerWorker(),
                kind.circuitBreaker()
                        .map(breaker -> new KindStatus.Breaker(
                                breaker.getFailureRateThreshold(),
                                breaker.getMinimumNumberOfCalls(),
                                Duration.ofMillis(breaker.getWaitIntervalFunctionInOpenState()
                                        .apply(1)))));
    }
}
