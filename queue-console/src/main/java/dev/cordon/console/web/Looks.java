package dev.cordon.console.web;

import dev.cordon.BatchStatus;
import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.TaskState;
import dev.cordon.Workload;
import dev.cordon.console.desk.TaskQuery;
import dev.cordon.console.desk.Totals;
import dev.cordon.console.desk.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which colour, icon and page stand for what. */
final class Looks {
    record Section(String path, String title, String icon) {}

    static final List<Section> SECTIONS = List.of(
            new Section("/", "Overview", "M3 12h4l3-7 4 14 3-7h4"),
            new Section("/tasks", "Tasks", "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01"),
            new Section(
                    "/quarantine",
                    "Quarantine",
                    "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM12 8v4.5M12 16h.01"),
            new Section("/deaths", "Deaths", "M13.5 3L5 13.5h6L10.5 21 19 10.5h-6z"),
            new Section("/schedules", "Schedules", "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7.5V12l3 2"),
            new Section(
                    "/batches",
                    "Batches",
                    "M12 3.5l8.5 4.5-8.5 4.5L3.5 8zM3.5 12l8.5 4.5 8.5-4.5M3.5 16l8.5 4.5 8.5-4.5"),
            new Section("/workers", "Workers", "M4 4.5h16v6H4zM4 13.5h16v6H4zM7.5 7.5h.01M7.5 16.5h.01"));

    private Looks() {}

    /** The number beside a section's name, unless there is nothing to tell. */
    static long count(Section section, Overview overview) {
        return switch (section.path()) {
            case "/quarantine" -> Totals.of(overview, Workload::quarantined).tasks();
            case "/deaths" -> overview.recentDeaths();
            case "/workers" -> overview.liveWorkers();
            default -> 0;
        };
    }

    /** The class that colours a state, an event or a section. */
    static String tone(String word) {
        return switch (word) {
            case "succeeded", "cleared", "released" -> "good";
            case "running", "open", "retried" -> "busy";
            case "ready", "enqueued" -> "due";
            case "quarantined", "suspected", "suspect", "on trial", "paused", "no worker", "stuck", "Quarantine" ->
                "wary";
            case "failed", "timed out", "interrupted", "gave up", "held", "culprit", "Deaths" -> "bad";
            default -> "plain";
        };
    }

    /** Where to look into a finding, unless the dashboard has nothing more on it. */
    static Optional<String> link(Page page, Finding finding) {
        Map<String, String> scope = Map.of(
                "kind", finding.kind().orElse(""), "queue", finding.queue().orElse(""));
        return Optional.ofNullable(
                switch (finding.type()) {
                    case CRASH_LOOP, DEATH -> page.link("/deaths");
                    case QUARANTINE, KIND_HELD, KIND_ON_TRIAL -> page.link("/quarantine");
                    case SILENT_WORKER, STUCK_RUN, UNHANDLED, STALLED -> page.link("/workers");
                    case SCHEDULE_OVERDUE, SCHEDULE_ORPHANED -> page.link("/schedules");
                    case FAILED_TASKS -> page.link("/tasks", Page.with(scope, "state", "failed"));
                    case BACKLOG, PAUSED, LIMITED, BLOCKED_KEY ->
                        page.link("/tasks", Page.with(scope, "state", "ready"));
                    case OLD_SNAPSHOT -> null;
                });
    }

    /** The part of a workload that a state stands for, unless the overview does not count it apart. */
    static Optional<Function<Workload, Tally>> part(TaskState state) {
        return Optional.ofNullable(
                switch (state) {
                    case READY -> Workload::ready;
                    case DELAYED -> Workload::delayed;
                    case RUNNING -> Workload::running;
                    case QUARANTINED -> Workload::quarantined;
                    case FAILED -> Workload::failed;
                    case SUCCEEDED, CANCELLED -> null;
                });
    }

    /** How many tasks of a query are in a state, where the overview tells. */
    static Optional<Tally> tally(Overview overview, TaskQuery query, TaskState state) {
        return part(state)
                .filter(part -> query.isByNamesAlone())
                .map(part -> overview.workloads().stream()
                        .filter(work -> query.kind() == null || work.kind().equals(query.kind()))
                        .filter(work -> query.queue() == null || work.queue().equals(query.queue()))
                        .map(part)
                        .reduce(Tally.NONE, Tally::plus));
    }

    static String counts(BatchStatus batch) {
        return "%s of %s succeeded".formatted(Words.number(batch.succeeded()), Words.number(batch.total()))
                + (batch.failed() == 0 ? "" : ", " + Words.number(batch.failed()) + " failed")
                + (batch.cancelled() == 0 ? "" : ", " + Words.number(batch.cancelled()) + " cancelled")
                + (batch.quarantined() == 0 ? "" : ", " + Words.number(batch.quarantined()) + " quarantined");
    }

    /** The names to choose from, with the chosen one even if it has no tasks. */
    static List<String> names(Overview overview, Function<Workload, String> name, @Nullable String chosen) {
        return Stream.concat(overview.workloads().stream().map(name), Stream.ofNullable(chosen))
                .distinct()
                .sorted()
                .toList();
    }
}
