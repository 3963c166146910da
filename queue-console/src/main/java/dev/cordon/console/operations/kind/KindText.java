package dev.cordon.console.operations.kind;

import dev.cordon.Backoff;
import dev.cordon.KeyOrder;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts a kind's activity and settings into words, for its page and its command alike. */
public final class KindText {
    private static final String NONE = "none";

    private KindText() {}

    /** Returns labels and values, in the order in which they are shown. */
    public static Map<String, String> activity(KindActivity activity) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Rate", rate(activity));
        facts.put("Succeeded", Formats.number(activity.succeeded()));
        facts.put("Failed", Formats.number(activity.failed()));
        facts.put("Timed out", Formats.number(activity.timedOut()));
        facts.put("Snoozed or waited", Formats.number(activity.deferred()));
        facts.put("Stopped", Formats.number(activity.stopped()));
        activity.runTimes().ifPresent(times -> {
            facts.put("Median run", runTime(times.median()));
            facts.put("95th percentile", runTime(times.percentile95()));
            facts.put("Longest run", runTime(times.longest()));
        });
        return facts;
    }

    private static String rate(KindActivity activity) {
        double perSecond = activity.runsPerSecond();
        if (perSecond >= 1) {
            return Formats.rounded(perSecond) + " a second";
        }
        return perSecond * 60 >= 1
                ? Formats.rounded(perSecond * 60) + " a minute"
                : Formats.rounded(perSecond * 3600) + " an hour";
    }

    private static String runTime(Duration time) {
        return time.toMillis() < 10 ? Formats.rounded((double) time.toNanos() / 1e6) + " ms" : Formats.duration(time);
    }

    public static String label(KindStatus.Setting setting) {
        return switch (setting) {
            case ALIASES -> "Other names";
            case CLEAN_UP -> "Clean-up";
            default -> Formats.capitalize(Formats.label(setting));
        };
    }

    public static String value(KindStatus kind, KindStatus.Setting setting) {
        return switch (setting) {
            case QUEUE -> kind.queue();
            case ALIASES -> kind.otherNames().isEmpty() ? NONE : String.join(", ", kind.otherNames());
            case TIMEOUT -> handling(kind, each -> Formats.duration(each.timeout()));
            case BACKOFF -> handling(kind, each -> backoff(each.backoff()));
            case AT_MOST_ONCE -> handling(kind, each -> each.atMostOnce() ? "yes" : "no");
            case POISON_POLICY -> poison(kind.poison());
            case LIMITS -> limits(kind.limits());
            case MAX_RUNNING_PER_WORKER ->
                handling(
                        kind,
                        each -> each.maxRunningPerWorker().stream()
                                .mapToObj(Formats::number)
                                .findAny()
                                .orElse("no limit"));
            case CIRCUIT_BREAKER ->
                handling(
                        kind,
                        each -> each.circuitBreaker().map(KindText::breaker).orElse(NONE));
            case MAX_PAYLOAD -> Formats.size(kind.maxPayloadBytes());
            case RETENTION -> retention(kind.retention());
            case CLEAN_UP -> kind.cleanUp().orElse(NONE);
        };
    }

    /** Says what the reader must know to read the settings rightly, if anything. */
    public static Optional<String> settingsNote(KindSummary kind) {
        if (kind.status().isEmpty()) {
            return Optional.of("No worker has ever handled this kind, so no settings are stored.");
        }
        if (kind.workers() == 0) {
            return Optional.of("No live worker handles this kind. These are the settings that were stored last.");
        }
        List<KindStatus.Setting> differing = kind.status().get().disagreements();
        return differing.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        ("Its workers disagree on: %s. Of the limits, poison policy, payload size, retention and clean-up, the"
                                        + " safest is shown and applies. For the rest each worker applies its own, and the newest worker's is shown.")
                                .formatted(differing.stream()
                                        .map(each -> label(each).toLowerCase(Locale.ROOT))
                                        .collect(Collectors.joining(", "))));
    }

    private static String handling(KindStatus kind, Function<KindStatus.Handling, String> text) {
        return kind.handling().map(text).orElse("unknown until a worker of this release handles it");
    }

    private static String backoff(Backoff backoff) {
        return Formats.duration(backoff.first())
                + (backoff.max().equals(backoff.first()) ? "" : ", doubling up to " + Formats.duration(backoff.max()))
                + (backoff.jitter() == 0
                        ? ""
                        : ", less up to " + Formats.rounded(backoff.jitter() * 100) + "% at random");
    }

    private static String poison(PoisonPolicy poison) {
        return "quarantine for %s after %s, or for %s after %s; give up after %s"
                .formatted(
                        Formats.duration(poison.failureCoolDown()),
                        Formats.count(poison.quarantineAfterFailures(), "failure"),
                        Formats.duration(poison.interruptionCoolDown()),
                        Formats.count(poison.quarantineAfterInterruptions(), "interruption"),
                        Formats.count(poison.giveUpAfterQuarantines(), "quarantine"));
    }

    private static String limits(Limits limits) {
        List<String> parts = new ArrayList<>();
        limits.maxRunning().ifPresent(max -> parts.add(Formats.number(max) + " at once"));
        limits.maxRunningPerKey().ifPresent(max -> parts.add(Formats.number(max) + " at once for each flow key"));
        limits.rateLimit().ifPresent(rate -> parts.add(starts(rate)));
        limits.rateLimitPerKey().ifPresent(rate -> parts.add(starts(rate) + " for each flow key"));
        if (limits.order() != KeyOrder.ANY) {
            parts.add("key order: " + Formats.label(limits.order()));
        }
        return parts.isEmpty() ? NONE : String.join("; ", parts);
    }

    private static String starts(Limits.Rate rate) {
        return Formats.count(rate.starts(), "start") + " in " + Formats.duration(rate.period());
    }

    private static String breaker(KindStatus.Breaker breaker) {
        return "opens for %s when %s%% of at least %s fail"
                .formatted(
                        Formats.duration(breaker.openFor()),
                        Formats.rounded(breaker.failurePercent()),
                        Formats.count(breaker.minimumCalls(), "run"));
    }

    private static String retention(Retention retention) {
        return retention.maxAge().isZero()
                ? "no history"
                : Formats.duration(retention.maxAge())
                        + (retention.maxCount() == Long.MAX_VALUE
                                ? ""
                                : ", at most " + Formats.count(retention.maxCount(), "task"))
                        + (retention.maxBytes() == Long.MAX_VALUE
                                ? ""
                                : ", at most " + Formats.size(retention.maxBytes()));
    }
}
