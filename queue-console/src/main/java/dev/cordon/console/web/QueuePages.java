package dev.cordon.console.web;

import static java.util.stream.Collectors.toMap;

import dev.cordon.BatchStatus;
import dev.cordon.Death;
import dev.cordon.Overview;
import dev.cordon.ScheduleStatus;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerStatus;
import dev.cordon.console.operations.query.CronPreview;
import dev.cordon.console.operations.query.DeathMatrix;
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
    private static final int SCHEDULES_PER_PAGE = 100;
    private static final int MAX_BATCHES = 50;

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
                        "hour", hour,
                        "throughput", ThroughputChart.of(from, step, throughput.since(from, now), now),
                        "backlog", BacklogChart.of(from, step, overviews.backlogSince(from)),
                        "deaths",
                                deaths.stream()
                                        .filter(death -> death.lastHeartbeat().isAfter(from))
                                        .toList(),
                        "matrix", DeathMatrix.of(deaths, DEATHS_PER_PAGE),
                        "pausedQueues", queue.pauses().queues(),
                        "pausedKinds", queue.pauses().kinds()));
    }

    DashboardResponse deaths(PageContext page) {
        long before = page.request.number("before", Long.MAX_VALUE);
        List<Death> older =
                queue.deaths().stream().filter(death -> death.id() < before).toList();
        DeathMatrix matrix = DeathMatrix.of(
                before == Long.MAX_VALUE
                        ? older
                        : older.stream().limit(DEATHS_PER_PAGE).toList(),
                DEATHS_PER_PAGE);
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
                        "more",
                        older.size() > DEATHS_PER_PAGE));
    }

    DashboardResponse schedules(PageContext page) {
        List<ScheduleStatus> schedules =
                queue.schedules().list(page.request.fields().getOrDefault("after", ""), SCHEDULES_PER_PAGE + 1);
        long[] ticks = schedules.stream()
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
                        schedules.stream().limit(SCHEDULES_PER_PAGE).toList(),
                        "more",
                        schedules.size() > SCHEDULES_PER_PAGE,
                        "ticks",
                        queue.tasks().withId(ticks).list(SCHEDULES_PER_PAGE + 1).stream()
                                .collect(toMap(TaskStatus::id, TaskStatus::state)),
                        "times",
                        times,
                        "error",
                        error));
    }

    DashboardResponse batches(PageContext page) {
        List<BatchStatus> batches = page.request
                .rawField("name")
                .map(name -> queue.batches().find(name).stream().toList())
                .orElseGet(() -> queue.batches().list(MAX_BATCHES + 1));
        return page.render(
                "batches",
                Map.of("batches", batches.stream().limit(MAX_BATCHES).toList(), "more", batches.size() > MAX_BATCHES));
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
                        "workers", workers,
                        "queues", List.copyOf(queues),
                        "pausedQueues", paused,
                        "running", running,
                        "previews", PayloadPreviews.ofTasks(queue, running, TaskPages.PREVIEW_LENGTH),
                        "kinds", queue.kinds(),
                        "pausedKinds", queue.pauses().kinds()));
    }
}
