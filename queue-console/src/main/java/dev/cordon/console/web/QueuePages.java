package dev.cordon.console.web;

import static java.util.stream.Collectors.toMap;

import dev.cordon.BatchStatus;
import dev.cordon.Death;
import dev.cordon.Overview;
import dev.cordon.ScheduleStatus;
import dev.cordon.SearchResult;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerStatus;
import dev.cordon.console.operations.query.BatchObstacle;
import dev.cordon.console.operations.query.CronPreview;
import dev.cordon.console.operations.query.DeathMatrix;
import dev.cordon.console.operations.query.DeathSearch;
import dev.cordon.console.operations.query.FailedTicks;
import dev.cordon.console.operations.query.ListSearch;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.chart.BacklogChart;
import dev.cordon.console.web.chart.ChartScale;
import dev.cordon.console.web.chart.ThroughputCache;
import dev.cordon.console.web.chart.ThroughputChart;
import dev.cordon.console.web.http.DashboardResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Renders the pages about the queue as a whole: overview, deaths, schedules, batches and workers. */
final class QueuePages {
    /** How many rows of a death matrix are shown. */
    static final int MATRIX_ROWS = 8;

    private static final int DEATHS_PER_PAGE = 12;
    private static final int FINDINGS_PER_PAGE = 8;
    private static final int ROWS_PER_PAGE = 50;

    private final WorkQueue queue;
    private final OverviewCache overviews;
    private final ThroughputCache throughput;

    QueuePages(WorkQueue queue, OverviewCache overviews) {
        this.queue = queue;
        this.overviews = overviews;
        this.throughput = new ThroughputCache(queue);
    }

    void addTo(Routes routes) {
        routes.get("/", this::overview);
        routes.get("/deaths", this::deaths);
        routes.get("/schedules", this::schedules);
        routes.get("/batches", this::batches);
        routes.get("/workers", this::workers);
    }

    DashboardResponse overview(PageContext page) {
        boolean hour = page.request.field("span").equals(Optional.of("hour"));
        Duration step = hour ? Duration.ofMinutes(1) : ThroughputCache.SLOT;
        Instant now = page.now();
        Instant from = ChartScale.start(now, step);
        List<Death> deaths = page.overview().recentDeaths() == 0
                ? List.of()
                : queue.deaths().stream()
                        .filter(death -> death.noticedAt().isAfter(now.minus(Overview.DEATH_WINDOW)))
                        .toList();
        return page.render(
                "overview",
                Map.of(
                        "hour",
                        hour,
                        "throughput",
                        ThroughputChart.of(from, step, throughput.since(from, now), now),
                        "backlog",
                        BacklogChart.of(from, step, overviews.backlogSince(from)),
                        "deaths",
                        deaths.stream()
                                .filter(death -> death.lastHeartbeat().isAfter(from))
                                .toList(),
                        "matrix",
                        DeathMatrix.of(deaths, DEATHS_PER_PAGE),
                        "findings",
                        PagedList.of(
                                page,
                                "findings",
                                FINDINGS_PER_PAGE,
                                PagedList.search(page).findings(page.overview())),
                        "workloads",
                        PagedList.of(
                                page,
                                "workloads",
                                ROWS_PER_PAGE,
                                PagedList.search(page).workloads(page.overview())),
                        "pausedQueues",
                        queue.pauses().queues(),
                        "pausedKinds",
                        queue.pauses().kinds()));
    }

    DashboardResponse deaths(PageContext page) {
        long newest = queue.deaths(Long.MAX_VALUE, 1).stream()
                .mapToLong(Death::id)
                .findAny()
                .orElse(0);
        long middle = Math.min(newest, page.request.number("id", newest));
        long before = Math.min(newest + 1, page.request.number("before", middle + DEATHS_PER_PAGE / 2 + 1));
        ListSearch search = PagedList.search(page);
        DeathSearch found = DeathSearch.of(queue, search, Math.max(1, before), DEATHS_PER_PAGE);
        boolean first = before > newest;
        DeathMatrix matrix =
                DeathMatrix.ofPage(found.deaths(), first && found.resumeBefore().isPresent());
        // Ids are consecutive but for a few gaps, which only make two pages overlap. A search goes back to its first
        // page.
        long newer = search.text().isEmpty() ? before + DEATHS_PER_PAGE : Long.MAX_VALUE;
        return page.render(
                "deaths",
                Map.of(
                        "matrix",
                        matrix,
                        "likelyKiller",
                        matrix.likelyKiller().flatMap(row -> queue.find(row.id())),
                        "previews",
                        PayloadPreviews.of(
                                queue,
                                matrix.rows().stream()
                                        .limit(MATRIX_ROWS)
                                        .map(DeathMatrix.Row::id)
                                        .toList(),
                                TaskPages.PREVIEW_LENGTH),
                        "newer",
                        first ? "" : deathsLink(page, newer > newest ? "" : Long.toString(newer)),
                        "older",
                        found.resumeBefore().isEmpty()
                                ? ""
                                : deathsLink(
                                        page, Long.toString(found.resumeBefore().getAsLong())),
                        "position",
                        found.resumeBefore().isPresent() && found.deaths().size() < DEATHS_PER_PAGE
                                ? "Searched down to death %s."
                                        .formatted(found.resumeBefore().getAsLong())
                                : ""));
    }

    private static String deathsLink(PageContext page, String before) {
        return page.link("/deaths", Map.of("q", PagedList.search(page).text(), "before", before));
    }

    DashboardResponse schedules(PageContext page) {
        String text = PagedList.search(page).text();
        PagedList<ScheduleStatus> schedules = PagedList.of(
                page, "skip", ROWS_PER_PAGE, (skip, limit) -> queue.schedules().search(text, skip, limit));
        long[] ticks = schedules.items().stream()
                .flatMapToLong(schedule -> schedule.tick().stream())
                .toArray();
        List<ZonedDateTime> times = List.of();
        String error = "";
        try {
            ZoneId zone = InputParser.zone(page.request.field("zone").orElse("UTC"));
            times = page.request
                    .field("cron")
                    .map(cron -> CronPreview.times(cron, zone, page.now(), 5))
                    .orElse(List.of());
        } catch (IllegalArgumentException e) {
            error = Formats.oneLine(String.valueOf(e.getMessage()));
        }
        return page.render(
                "schedules",
                Map.of(
                        "schedules",
                        schedules,
                        "ticks",
                        queue.tasks().withId(ticks).list(ROWS_PER_PAGE).stream()
                                .collect(toMap(TaskStatus::id, TaskStatus::state)),
                        "failedTicks",
                        schedules.items().isEmpty() ? Map.of() : FailedTicks.of(queue),
                        "times",
                        times,
                        "error",
                        error));
    }

    DashboardResponse batches(PageContext page) {
        Optional<String> name = page.request.rawField("name");
        String text = PagedList.search(page).text();
        PagedList<BatchStatus> batches = PagedList.of(
                page,
                "skip",
                ROWS_PER_PAGE,
                (skip, limit) -> name.isPresent()
                        ? SearchResult.of(
                                queue.batches().find(name.get()).stream().toList(), skip, limit)
                        : queue.batches().search(text, skip, limit));
        Map<String, BatchObstacle> obstacles = new HashMap<>();
        batches.items()
                .forEach(
                        batch -> BatchObstacle.of(queue, batch).ifPresent(found -> obstacles.put(batch.name(), found)));
        return page.render("batches", Map.of("batches", batches, "obstacles", obstacles));
    }

    DashboardResponse workers(PageContext page) {
        List<TaskStatus> running =
                queue.tasks().inState(TaskState.RUNNING).list(TaskSelection.Order.LONGEST_RUNNING, 10);
        List<WorkerStatus> workers = queue.workers();
        List<String> paused = queue.pauses().queues();
        Set<String> queues = new TreeSet<>(paused);
        workers.forEach(worker -> queues.addAll(worker.queues()));
        page.overview().workloads().forEach(work -> queues.add(work.queue()));
        return page.render(
                "workers",
                Map.of(
                        "workers",
                        PagedList.of(
                                page,
                                "skip",
                                ROWS_PER_PAGE,
                                PagedList.search(page).workers(workers)),
                        "liveWorkers",
                        workers.stream().filter(worker -> !worker.silent()).toList(),
                        "queues",
                        PagedList.of(
                                page,
                                "queues",
                                ROWS_PER_PAGE,
                                PagedList.search(page).names(List.copyOf(queues))),
                        "pausedQueues",
                        paused,
                        "running",
                        running,
                        "previews",
                        PayloadPreviews.ofTasks(queue, running, TaskPages.PREVIEW_LENGTH)));
    }
}
