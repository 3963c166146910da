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

/** An overview as the values of gauges. */
final class Readings {
    /** A gauge, and how it combines the values of workloads that share their tags. */
    enum Figure {
        TASKS("tasks", null, Double::sum, "Tasks in the database"),
        PAYLOAD("payload", "bytes", Double::sum, "The size of their payloads"),
        ESTIMATED("tasks.estimated", null, Math::max, "1 if some count of tasks comes from a sample"),
        OLDEST_DUE("oldest.due", "seconds", Math::max, "How long the oldest ready task has waited"),
        OLDEST_RUNNABLE("oldest.runnable", "seconds", Math::max, "The longest wait that no rate or key order explains"),
        BLOCKED_KEYS("blocked.keys", null, Double::sum, "Flow keys that wait behind a failed or quarantined task"),
        LAST_SUCCESS("last.success.age", "seconds", Math::min, "The time since the last success"),
        SCHEDULE_LATENESS("schedule.lateness", "seconds", Math::max, "How late the latest due schedule is"),
        PAUSED("paused", null, Math::min, "1 if the queue or the kind is paused"),
        RECENT_DEATHS("recent.deaths", null, Double::sum, "Deaths of worker processes in the last hour"),
        WORKERS("workers", null, Double::sum, "Workers that are live, or silent past their lease"),
        STUCK_RUNS("stuck.runs", null, Double::sum, "Runs that were told to stop and have not"),
        KINDS("kinds", null, Double::sum, "Kinds that are on trial or held"),
        OLDEST_SNAPSHOT(
                "oldest.snapshot", "seconds", Math::max, "The age of the oldest transaction that holds back vacuum"),
        HEALTHY("healthy", null, Math::min, "1 if no finding is trouble"),
        FINDINGS("findings", null, Double::sum, "What the overview shows, for as long as it does");

        final String meterName;
        final @Nullable String unit;
        final String description;

        @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
        private final DoubleBinaryOperator merge;

        Figure(String name, @Nullable String unit, DoubleBinaryOperator merge, String description) {
            this.meterName = "cordon." + name;
            this.unit = unit;
            this.merge = merge;
            this.description = description;
        }
    }

    record Series(Figure figure, Tags tags) {}

    private final Map<Series, Double> values = new HashMap<>();
    private final BoundedNames workloadNames = new BoundedNames();
    private final BoundedNames findingNames = new BoundedNames();

    private Readings() {}

    static Map<Series, Double> of(Overview overview) {
        Readings readings = new Readings();
        readings.fleet(overview);
        overview.workloads().forEach(readings::workload);
        readings.findings(overview.findings());
        return readings.values;
    }

    private void fleet(Overview overview) {
        put(Figure.RECENT_DEATHS, Tags.empty(), overview.recentDeaths());
        put(Figure.WORKERS, Tags.of("state", "live"), overview.liveWorkers());
        put(Figure.WORKERS, Tags.of("state", "silent"), overview.silentWorkers());
        put(Figure.STUCK_RUNS, Tags.empty(), overview.stuckRuns());
        put(
                Figure.OLDEST_SNAPSHOT,
                Tags.empty(),
                seconds(overview.oldestSnapshot().map(Overview.Snapshot::age)));
        put(Figure.KINDS, state(KindStatus.State.ON_TRIAL), 0);
        put(Figure.KINDS, state(KindStatus.State.HELD), 0);
        overview.troubledKinds().forEach(kind -> put(Figure.KINDS, state(kind.state()), 1));
    }

    private void workload(Workload work) {
        Tags tags = workloadNames.admit(work.queue(), work.kind()).tags();
        tally(tags, "ready", work.ready());
        tally(tags, "delayed", work.delayed());
        tally(tags, "running", work.running());
        tally(tags, "quarantined", work.quarantined());
        tally(tags, "failed", work.failed());
        tally(tags, "history", work.history());
        put(Figure.ESTIMATED, tags, work.stored().estimated() ? 1 : 0);
        put(Figure.PAUSED, tags, work.paused() ? 1 : 0);
        put(Figure.OLDEST_DUE, tags, seconds(work.oldestDue()));
        put(Figure.OLDEST_RUNNABLE, tags, seconds(work.oldestRunnable()));
        put(Figure.BLOCKED_KEYS, tags, work.blockedKeys());
        put(Figure.SCHEDULE_LATENESS, tags, seconds(work.dueSchedules().map(Workload.DueSchedules::lateBy)));
        if (work.sinceLastSuccess().isPresent()) {
            put(Figure.LAST_SUCCESS, tags, seconds(work.sinceLastSuccess()));
        }
    }

    private void tally(Tags tags, String state, Tally tally) {
        put(Figure.TASKS, tags.and("state", state), (double) tally.tasks());
        put(Figure.PAYLOAD, tags.and("state", state), (double) tally.bytes());
    }

    /** Some registries refuse an empty tag, so a finding that is about no one queue or kind says "(all)". */
    private void findings(List<Finding> findings) {
        put(Figure.HEALTHY, Tags.empty(), findings.stream().anyMatch(Finding::isTrouble) ? 0 : 1);
        for (Finding finding : findings) {
            Names names = findingNames.admit(
                    finding.queue().orElse("(all)"), finding.kind().orElse("(all)"));
            put(
                    Figure.FINDINGS,
                    names.tags().and("type", word(finding.type()), "severity", word(finding.severity())),
                    1);
        }
    }

    private void put(Figure figure, Tags tags, double value) {
        values.merge(new Series(figure, tags), value, figure.merge::applyAsDouble);
    }

    private static Tags state(KindStatus.State state) {
        return Tags.of("state", word(state));
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static double seconds(Optional<Duration> age) {
        return age.orElse(Duration.ZERO).toMillis() / 1e3;
    }
}
