package dev.cordon.examples.demo;

import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.examples.demo.Screen.count;
import static dev.cordon.examples.demo.Timeline.page;

import dev.cordon.Death;
import dev.cordon.ScheduleStatus;
import dev.cordon.SizeCapExceededException;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.examples.crawler.Fetch;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** Checks the results of the crawl against the database, and prints each one that is as expected. */
final class CrawlChecks {
    /** How {@code -XX:+ExitOnOutOfMemoryError} ends a JVM. */
    private static final int OUT_OF_MEMORY = 3;

    private static final int DEATHS_PER_KILLER = Fetch.KIND.poison().quarantineAfterInterruptions();
    private static final int LISTED_AT_ONCE = 1000;

    private final Site site;
    private final DemoConnections connections;
    private final WorkQueue queue;
    private final Screen screen;

    CrawlChecks(Site site, DemoConnections connections, Screen screen) {
        this.site = site;
        this.connections = connections;
        this.queue = connections.queue;
        this.screen = screen;
    }

    /** The tasks that were running alone when a worker died. */
    List<TaskStatus> killers() {
        return queue.deaths().stream()
                .flatMap(death -> death.tasks().stream())
                .filter(Death.HeldTask::alone)
                .map(Death.HeldTask::id)
                .distinct()
                .sorted()
                .map(id -> queue.find(id).orElseThrow())
                .toList();
    }

    void deathsWereOutOfMemory(List<Integer> exitCodes) {
        int deaths = queue.deaths().size();
        CheckFailure.unless(
                exitCodes.size() == deaths && exitCodes.stream().allMatch(code -> code == OUT_OF_MEMORY),
                "Cordon recorded %s, but the worker's exit codes were %s."
                        .formatted(count(deaths, "death"), exitCodes));
        CheckFailure.unless(
                !site.generated() || deaths == DEATHS_PER_KILLER,
                "The worker died %s, not %s.".formatted(count(deaths, "time"), DEATHS_PER_KILLER));
        screen.confirm(
                "The worker ran out of memory %s, and Cordon recorded each death.".formatted(count(deaths, "time")));
    }

    void killersAreQuarantined() {
        List<TaskStatus> quarantined = tasks(QUARANTINED);
        CheckFailure.unless(
                quarantined.stream().anyMatch(task -> page(task).equals(site.hugePage())),
                site.hugePage() + " is not quarantined.");
        for (TaskStatus task : quarantined) {
            long deaths = deathsExplainedBy(OptionalLong.of(task.id()));
            String facts = "%s is quarantined after %s and %s."
                    .formatted(page(task), count(deaths, "death"), count(task.attempts(), "attempt"));
            CheckFailure.unless(deaths == DEATHS_PER_KILLER && task.attempts() == 0, facts);
            screen.confirm(facts);
        }
        long unexplained = deathsExplainedBy(OptionalLong.empty());
        if (unexplained > 0) {
            screen.say(
                    "      No one page explains %s: large pages ran together.".formatted(count(unexplained, "death")));
        }
    }

    void everyOtherPageIsFetched() {
        int others = requireFetchedExcept(tasks(QUARANTINED));
        screen.confirm("Every other page is fetched: %s.".formatted(count(others, "page")));
    }

    void killersAreRefused() {
        for (TaskStatus task : killers()) {
            CheckFailure.unless(isRefused(task), "%s was not refused: it is %s.".formatted(page(task), task.state()));
            screen.confirm("%s was refused, and failed for good after %s."
                    .formatted(page(task), count(task.attempts(), "attempt")));
        }
    }

    long hugePageTask() {
        return tasks(FAILED).stream()
                .filter(task -> page(task).equals(site.hugePage()))
                .findFirst()
                .orElseThrow(() -> new CheckFailure(site.hugePage() + " was not refused."))
                .id();
    }

    void isQuarantinedForItsCrashes(long id) {
        TaskStatus task = queue.find(id).orElseThrow();
        long crashes = queue.history(id).stream().filter(Timeline::isChildCrash).count();
        String facts = "%s is %s after filling the heaps of %s."
                .formatted(page(task), task.state().name().toLowerCase(Locale.ROOT), count(crashes, "child JVM"));
        CheckFailure.unless(task.state() == QUARANTINED && crashes == DEATHS_PER_KILLER, facts);
        screen.confirm(facts);
    }

    void noDeathSince(int deathsBefore, List<Integer> exitCodes) {
        CheckFailure.unless(
                queue.deaths().size() == deathsBefore && exitCodes.isEmpty(),
                "The worker died again; its exit codes were %s.".formatted(exitCodes));
        screen.confirm("No further death, and no restart.");
    }

    void everyPageIsAccountedFor() {
        List<TaskStatus> failed = tasks(FAILED);
        List<TaskStatus> refused = failed.stream().filter(this::isRefused).toList();
        int fetched = requireFetchedExcept(refused);
        screen.confirm("In all: %s fetched, %s refused, %s."
                .formatted(
                        count(fetched, "page"),
                        count(refused.size(), "page"),
                        count(failed.size() - refused.size(), "broken link")));
    }

    void theSiteWillBeCrawledAgain(String name) {
        ScheduleStatus schedule = queue.schedules().find(name).orElseThrow();
        CheckFailure.unless(
                schedule.tick().isEmpty() && schedule.nextFireTime().isPresent(), name + " will not fire again.");
        screen.confirm("Schedule %s begins the next crawl at %s."
                .formatted(name, schedule.nextFireTime().orElseThrow().truncatedTo(ChronoUnit.SECONDS)));
    }

    /** Returns how many of the site's pages are fetched. */
    private int requireFetchedExcept(List<TaskStatus> excluded) {
        Set<String> missing = new TreeSet<>(site.pages());
        excluded.forEach(task -> missing.remove(page(task)));
        int expected = missing.size();
        connections.jdbi.useHandle(handle -> handle.select("SELECT url FROM page WHERE fetched_at IS NOT NULL")
                .mapTo(String.class)
                .forEach(url -> missing.remove(URI.create(url).getPath())));
        CheckFailure.unless(
                missing.isEmpty(),
                "Not fetched: %s, such as %s."
                        .formatted(
                                count(missing.size(), "page"),
                                missing.stream().limit(5).toList()));
        return expected;
    }

    private boolean isRefused(TaskStatus task) {
        return task.state() == FAILED
                && task.lastError().orElse("").contains(SizeCapExceededException.class.getSimpleName());
    }

    private long deathsExplainedBy(OptionalLong culprit) {
        return queue.deaths().stream()
                .filter(death -> death.culprit().equals(culprit))
                .count();
    }

    private List<TaskStatus> tasks(TaskState state) {
        List<TaskStatus> all = new ArrayList<>();
        List<TaskStatus> some;
        do {
            long last = all.isEmpty() ? 0 : all.get(all.size() - 1).id();
            some = queue.tasks().inState(state).after(last).list(LISTED_AT_ONCE);
            all.addAll(some);
        } while (some.size() == LISTED_AT_ONCE);
        return all;
    }
}
