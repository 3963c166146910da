package dev.cordon.kind;

import static dev.cordon.util.Durations.longer;
import static java.util.Comparator.comparing;

import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.spi.task.KindSettings;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Merges the settings of a kind whose live workers disagree, as during a deploy. It takes the safer of each: the lower
 * limit, the stricter order, the earlier and longer quarantine, the later giving up, the longer history, and a clean-up over none.
 */
public final class SafestSettings {
    private static final List<KeyOrder> STRICTEST_FIRST = List.of(KeyOrder.STRICT, KeyOrder.SKIP_STUCK, KeyOrder.ANY);
    private static final Comparator<Limits.Rate> SLOWEST_FIRST = Comparator.<Limits.Rate>comparingDouble(
                    rate -> (double) rate.starts() / rate.period().toMillis())
            .thenComparingInt(Limits.Rate::starts);

    private SafestSettings() {}

    /** Takes the settings of all live workers, those of the oldest worker first, and returns one for each name. */
    public static List<KindSettings> of(List<KindSettings> live) {
        Map<String, KindSettings> byName = new TreeMap<>();
        live.forEach(kind -> byName.merge(kind.name(), kind, SafestSettings::of));
        return List.copyOf(byName.values());
    }

    /** No queue is safer than another, and each worker applies its own handling, so the newer worker's are used. */
    private static KindSettings of(KindSettings older, KindSettings newer) {
        return new KindSettings(
                newer.name(),
                Stream.of(newer.names(), older.names())
                        .sorted(comparing(names -> -names.size()))
                        .flatMap(List::stream)
                        .distinct()
                        .toList(),
                newer.queue(),
                Math.min(older.maxPayloadBytes(), newer.maxPayloadBytes()),
                of(older.poison(), newer.poison()),
                of(older.retention(), newer.retention()),
                of(older.limits(), newer.limits()),
                newer.handling(),
                newer.cleanUp().or(older::cleanUp),
                Stream.of(KindStatus.Setting.values())
                        .filter(setting -> older.disagreements().contains(setting)
                                || !value(older, setting).equals(value(newer, setting)))
                        .toList());
    }

    private static Object value(KindSettings kind, KindStatus.Setting setting) {
        return switch (setting) {
            case QUEUE -> kind.queue();
            case ALIASES -> kind.names();
            case TIMEOUT -> kind.handling().timeout();
            case BACKOFF -> kind.handling().backoff();
            case AT_MOST_ONCE -> kind.atMostOnce();
            case POISON_POLICY -> kind.poison();
            case LIMITS -> kind.limits();
            case MAX_RUNNING_PER_WORKER -> kind.handling().maxRunningPerWorker();
            case CIRCUIT_BREAKER -> kind.handling().circuitBreaker();
            case MAX_PAYLOAD -> kind.maxPayloadBytes();
            case RETENTION -> kind.retention();
            case CLEAN_UP -> kind.cleanUp();
        };
    }

    private static PoisonPolicy of(PoisonPolicy one, PoisonPolicy other) {
        return new PoisonPolicy(
                Math.min(one.quarantineAfterFailures(), other.quarantineAfterFailures()),
                longer(one.failureCoolDown(), other.failureCoolDown()),
                Math.min(one.quarantineAfterInterruptions(), other.quarantineAfterInterruptions()),
                longer(one.interruptionCoolDown(), other.interruptionCoolDown()),
                Math.max(one.giveUpAfterQuarantines(), other.giveUpAfterQuarantines()));
    }

    private static Retention of(Retention one, Retention other) {
        return new Retention(
                longer(one.maxAge(), other.maxAge()),
                Math.max(one.maxCount(), other.maxCount()),
                Math.max(one.maxBytes(), other.maxBytes()));
    }

    private static Limits of(Limits one, Limits other) {
        return new Limits(
                lower(one.maxRunning(), other.maxRunning()),
                lower(one.maxRunningPerKey(), other.maxRunningPerKey()),
                slower(one.rateLimit(), other.rateLimit()),
                slower(one.rateLimitPerKey(), other.rateLimitPerKey()),
                Collections.min(List.of(one.order(), other.order()), comparing(STRICTEST_FIRST::indexOf)));
    }

    private static OptionalInt lower(OptionalInt one, OptionalInt other) {
        return IntStream.concat(one.stream(), other.stream()).min();
    }

    private static Optional<Limits.Rate> slower(Optional<Limits.Rate> one, Optional<Limits.Rate> other) {
        return Stream.concat(one.stream(), other.stream()).min(SLOWEST_FIRST);
    }
}
