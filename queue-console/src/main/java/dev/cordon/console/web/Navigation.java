package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.BlockedKey;
import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.Workload;
import dev.cordon.console.operations.query.WorkloadSummary;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Defines the sections of the sidebar, and the page that each finding links to. */
final class Navigation {
    record Section(String path, String title, String icon) {}

    static final List<Section> SECTIONS = List.of(
            new Section("/", "Overview", "M3 12h4l3-7 4 14 3-7h4"),
            new Section("/tasks", "Tasks", "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01"),
            new Section(
                    "/quarantine",
                    "Quarantine",
                    "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM12 8v4.5M12 16h.01"),
            new Section("/errors", "Errors", "M12 4l9 16H3zM12 10v4M12 17h.01"),
            new Section("/deaths", "Deaths", "M13.5 3L5 13.5h6L10.5 21 19 10.5h-6z"),
            new Section("/schedules", "Schedules", "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7.5V12l3 2"),
            new Section(
                    "/batches",
                    "Batches",
                    "M12 3.5l8.5 4.5-8.5 4.5L3.5 8zM3.5 12l8.5 4.5 8.5-4.5M3.5 16l8.5 4.5 8.5-4.5"),
            new Section("/kinds", "Kinds", "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z"),
            new Section("/workers", "Workers", "M4 4.5h16v6H4zM4 13.5h16v6H4zM7.5 7.5h.01M7.5 16.5h.01"));

    private Navigation() {}

    /** Returns the number to show beside a section's name, or 0 to show none. */
    static long count(Section section, Overview overview) {
        return switch (section.path()) {
            case "/quarantine" ->
                WorkloadSummary.total(overview, Workload::quarantined).tasks();
            case "/deaths" -> overview.recentDeaths();
            case "/workers" -> overview.liveWorkers();
            default -> 0;
        };
    }

    /** Returns the URL of the page with a finding's details. Empty if there is no such page. */
    static Optional<String> findingLink(PageContext page, Finding finding) {
        Map<String, String> scope = Map.of(
                "kind", finding.kind().orElse(""), "queue", finding.queue().orElse(""));
        return Optional.ofNullable(
                switch (finding.type()) {
                    case CRASH_LOOP, DEATH -> page.link("/deaths");
                    case BLOCKED_KEY ->
                        blockingTask(page, finding).map(page::taskLink).orElse(page.link("/quarantine"));
                    case QUARANTINE, KIND_HELD, KIND_ON_TRIAL, SANDBOX_CRASH -> page.link("/quarantine");
                    case SILENT_WORKER, STUCK_RUN, RESTART_NEEDED, UNHANDLED, STALLED ->
                        page.link("/workers", Map.of("q", finding.queue().orElse("")));
                    case HEAP_NEARLY_FULL, ISOLATION_WAITING ->
                        page.link("/tasks", PageContext.withField(scope, "state", "running"));
                    case BREAKER_OPEN ->
                        page.link("/kinds", Map.of("name", finding.kind().orElse("")));
                    case SANDBOX_UNAVAILABLE -> page.link("/tasks", PageContext.withField(scope, "state", "delayed"));
                    case SCHEDULE_OVERDUE, SCHEDULE_ORPHANED -> page.link("/schedules");
                    case FAILED_TASKS -> page.link("/tasks", PageContext.withField(scope, "state", "failed"));
                    case BACKLOG, PAUSED, LIMITED ->
                        page.link("/tasks", PageContext.withField(scope, "state", "ready"));
                    case OLD_SNAPSHOT -> null;
                });
    }

    /** Returns an {@code id} attribute for the row of a named thing. A name may have any character, so it is encoded. */
    static String rowId(String type, String name) {
        return type + "-" + HexFormat.of().formatHex(name.getBytes(UTF_8));
    }

    private static Optional<Long> blockingTask(PageContext page, Finding finding) {
        return page.overview().blockedKeys().stream()
                .filter(key -> finding.queue().equals(Optional.of(key.queue()))
                        && finding.kind().equals(Optional.of(key.kind())))
                .map(BlockedKey::taskId)
                .findFirst();
    }
}
