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
import dev.cordon.console.desk.CronPreview;
import dev.cordon.console.desk.Lineup;
import dev.cordon.console.desk.Typed;
import dev.cordon.console.desk.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The pages about the queue as a whole. */
final class QueuePages {
    private static final int DEATHS = 12;
    private static final int SCHEDULES = 100;
    private static final int BATCHES = 50;

    private final WorkQueue queue;
    private final Watch watch;
    private final Rates rates;

    QueuePages(WorkQueue queue, Watch watch) {
        this.queue = queue;
        this.watch = watch;
        this.rates = new Rates(queue);
    }

    Response overview(Page page) {
        boolean hour = page.request.field("span").equals(Optional.of("hour"));
        Duration step = hour ? Duration.ofMinutes(1) : Rates.SLOT;
        Instant now = page.now();
        Instant from = Chart.start(now, step);
        List<Death> deaths = page.overview().recentDeaths() == 0
                ? List.of()
                : queue.deaths().stream()
                        .filter(death -> death.noticedAt().isAfter(now.minus(Overview.DEATH_WINDOW)))
                        .toList();
        return page.render(
                "overview",
                Map.of(
                        "hour", hour,
                        "throughput", ThroughputChart.of(from, step, rates.since(from, now), now),
                        "backlog", BacklogChart.of(from, step, watch.backlogSince(from)),
                        "deaths",
                                deaths.stream()
                                        .filter(death -> death.lastHeartbeat().isAfter(from))
                                        .toList(),
                        "lineup", Lineup.of(deaths, DEATHS),
                        "pausedQueues", queue.pauses().queues(),
                        "pausedKinds", queue.pauses().kinds()));
    }

    Response deaths(Page page) {
        long before = page.request.number("before", Long.MAX_VALUE);
        List<Death> older =
                queue.deaths().stream().filter(death -> death.id() < before).toList();
        Lineup lineup = Lineup.of(
                before == Long.MAX_VALUE ? older : older.stream().limit(DEATHS).toList(), DEATHS);
        return page.render(
                "deaths",
                Map.of(
                        "lineup",
                        lineup,
                        "prime",
                        lineup.prime().flatMap(row -> queue.find(row.id())),
                        "previews",
                        Previews.of(
                                queue,
                                lineup.rows().stream()
                                        .limit(Previews.LINEUP)
                                        .map(Lineup.Row::id)
                                        .toList()),
                        "more",
                        older.size() > DEATHS));
    }

    Response schedules(Page page) {
        List<ScheduleStatus> schedules =
                queue.schedules().list(page.request.fields().getOrDefault("after", ""), SCHEDULES + 1);
        long[] ticks = schedules.stream()
                .flatMapToLong(schedule -> schedule.tick().stream())
                .toArray();
        List<ZonedDateTime> times = List.of();
        String refusal = "";
        try {
            ZoneId zone = Typed.zone(page.request.field("zone").orElse("UTC"));
            times = page.request
                    .field("cron")
                    .map(cron -> CronPreview.times(cron, zone, page.now(), 5))
                    .orElse(List.of());
        } catch (IllegalArgumentException e) {
            refusal = Words.line(String.valueOf(e.getMessage()));
        }
        return page.render(
                "schedules",
                Map.of(
                        "schedules",
                        schedules.stream().limit(SCHEDULES).toList(),
                        "more",
                        schedules.size() > SCHEDULES,
                        "ticks",
                        queue.tasks().withId(ticks).list(SCHEDULES + 1).stream()
                                .collect(toMap(TaskStatus::id, TaskStatus::state)),
                        "times",
                        times,
                        "refusal",
                        refusal));
    }

    Response batches(Page page) {
        List<BatchStatus> batches = page.request
                .exact("name")
                .map(name -> queue.batches().find(name).stream().toList())
                .orElseGet(() -> queue.batches().list(BATCHES + 1));
        return page.render(
                "batches",
                Map.of("batches", batches.stream().limit(BATCHES).toList(), "more", batches.size() > BATCHES));
    }

    Response workers(Page page) {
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
                        "previews", Previews.ofTasks(queue, running),
                        "kinds", queue.kinds(),
                        "pausedKinds", queue.pauses().kinds()));
    }
}
