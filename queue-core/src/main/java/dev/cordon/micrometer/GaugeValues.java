package dev.cordon.micrometer;

import dev.cordon.Finding;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.Workload;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts an overview to the values of gauges. */
final class GaugeValues {
    /** A gauge, and how it combines the values of workloads that share their tags. */
    enum GaugeType {
        TASKS("tasks", null, Double::sum, "Tasks in the database"),
        PAYLOAD("payload", "bytes", Double::sum, "The size of their payloads"),
        ESTIMATED("tasks.estimated", null, Math::max, "1 if some count of tasks comes from a sample"),
        OLDEST_DUE("oldest.due", "seconds", Math::max, "How long the oldest ready task has waited"),
        OLDEST_RUNNABLE("oldest.runnable", "seconds", Math::max, "The longest wait that no rate or key order explains"),
        BLOCKED_KEYS("blocked.keys", null, Double::sum, "Flow keys that wait behind a failed or quarantined task"),
        LAST_SUCCESS("last.success.age", "seconds", Math::min, "The time since the last success"),
        SCHEDULE_LATENESS("schedule.lateness", "seconds", Math::max, "How late the most overdue schedule is"),
        PAUSED("paused", null, Math::min, "1 if the queue or the kind is paused"),
        RECENT_DEATHS("recent.deaths", null, Double::sum, "Deaths of worker processes in the last hour"),
        WORKERS("workers", null, Double::sum, "Workers that are live, or silent past their lease"),
        STUCK_RUNS("stuck.runs", null, Double::sum, "Runs that were told to stop and have not"),
        KINDS("kinds", null, Double::sum, "Kinds that are on trial or held"),
        OLDEST_SNAPSHOT(
                "oldest.snapshot", "seconds", Math::max, "The age of the oldest transaction that blocks vacuum"),
        HEALTHY("healthy", null, Math::min, "1 if no finding has the severity trouble"),
        FINDINGS("findings", null, Double::sum, "The current findings of the overview");

        final String meterName;
        final @Nullable String unit;
        final String description;

        @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
        private final DoubleBinaryOperator merge;

        GaugeType(String name, @Nullable String unit, DoubleBinaryOperator merge, String description) {
            this.meterName = "cordon." + name;
            this.unit = unit;
            this.merge = merge;
            this.description = description;
        }
    }

    record Series(GaugeType type, Tags tags) {}

    private final Map<Series, Double> values = new HashMap<>();
    private final NameTagLimiter workloadNames = new NameTagLimiter();
    private final NameTagLimiter findingNames = new NameTagLimiter();

    private GaugeValues() {}

    static Map<Series, Double> of(Overview overview) {
        GaugeValues gauges = new GaugeValues();
        gauges.addTotals(overview);
        overview.workloads().forEach(gauges::addWorkload);
        gauges.addFindings(overview.findings());
        return gauges.values;
    }

    private void addTotals(Overview overview) {
        put(GaugeType.RECENT_DEATHS, Tags.empty(), overview.recentDeaths());
        put(GaugeType.WORKERS, Tags.of("state", "live"), overview.liveWorkers());
        put(GaugeType.WORKERS, Tags.of("state", "silent"), overview.silentWorkers());
        put(GaugeType.STUCK_RUNS, Tags.empty(), overview.stuckRuns());
        put(
                GaugeType.OLDEST_SNAPSHOT,
                Tags.empty(),
                seconds(overview.oldestSnapshot().map(Overview.Snapshot::age)));
        put(GaugeType.KINDS, state(KindStatus.State.ON_TRIAL), 0);
        put(GaugeType.KINDS, state(KindStatus.State.HELD), 0);
        overview.troubledKinds().forEach(kind -> put(GaugeType.KINDS, state(kind.state()), 1));
    }

    private void addWorkload(Workload work) {
        Tags tags = workloadNames.limit(work.queue(), work.kind()).tags();
        addCounts(tags, "ready", work.ready());
        addCounts(tags, "delayed", work.delayed());
        addCounts(tags, "running", work.running());
        addCounts(tags, "quarantined", work.quarantined());
        addCounts(tags, "failed", work.failed());
        addCounts(tags, "history", work.history());
        put(GaugeType.ESTIMATED, tags, work.stored().estimated() ? 1 : 0);
        put(GaugeType.PAUSED, tags, work.paused() ? 1 : 0);
        put(GaugeType.OLDEST_DUE, tags, seconds(work.oldestDue()));
        put(GaugeType.OLDEST_RUNNABLE, tags, seconds(work.oldestRunnable()));
        put(GaugeType.BLOCKED_KEYS, tags, work.blockedKeys());
        put(GaugeType.SCHEDULE_LATENESS, tags, seconds(work.dueSchedules().map(Workload.DueSchedules::lateBy)));
        if (work.sinceLastSuccess().isPresent()) {
            put(GaugeType.LAST_SUCCESS, tags, seconds(work.sinceLastSuccess()));
        }
    }

    private void addCounts(Tags tags, String state, Tally counts) {
        put(GaugeType.TASKS, tags.and("state", state), (double) counts.tasks());
        put(GaugeType.PAYLOAD, tags.and("state", state), (double) counts.bytes());
    }

    /** Some registries refuse an empty tag, so a finding that is not about a single queue or kind says "(all)". */
    private void addFindings(List<Finding> findings) {
        put(GaugeType.HEALTHY, Tags.empty(), findings.stream().anyMatch(Finding::isTrouble) ? 0 : 1);
        for (Finding finding : findings) {
            NameTags names = findingNames.limit(
                    finding.queue().orElse("(all)"), finding.kind().orElse("(all)"));
            put(
                    GaugeType.FINDINGS,
                    names.tags().and("type", tagValue(finding.type()), "severity", tagValue(finding.severity())),
                    1);
        }
    }

    private void put(GaugeType type, Tags tags, double value) {
        values.merge(new Series(type, tags), value, type.merge::applyAsDouble);
    }

    private static Tags state(KindStatus.State state) {
        return Tags.of("state", tagValue(state));
    }

    private static String tagValue(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static double seconds(Optional<Duration> age) {
        return age.orElse(Duration.ZERO).toMillis() / 1e3;
    }
}
