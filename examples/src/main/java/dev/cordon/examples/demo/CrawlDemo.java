package dev.cordon.examples.demo;

import dev.cordon.SizeCap;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.examples.crawler.Crawl;
import dev.cordon.examples.crawler.CrawlerMain;
import dev.cordon.examples.crawler.Fetch;
import dev.cordon.examples.crawler.Pages;
import dev.cordon.testkit.Supervisor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A crawl that meets a page too large for its worker's heap: with no cap on a fetch, then with one, and then in a sandbox. */
final class CrawlDemo {
    /** The site is ours, and at a polite rate the crawl would take minutes. */
    static final String OWN_SITE = "-Dcrawler.rate=1000";

    private static final int HEAP_MIB = 128;
    private static final long NO_CAP = Long.MAX_VALUE;

    private final Site site;
    private final String schedule;
    private final DemoConnections connections;
    private final WorkQueue queue;
    private final Screen screen;
    private final CrawlProgress progress;
    private final CrawlChecks checks;

    private CrawlDemo(Site site, String schedule, DemoConnections connections, Screen screen) {
        this.site = site;
        this.schedule = schedule;
        this.connections = connections;
        this.queue = connections.queue;
        this.screen = screen;
        this.progress = new CrawlProgress(schedule, connections, screen);
        this.checks = new CrawlChecks(site, connections, screen);
    }

    static void run(Site site, DemoConnections connections, Screen screen) throws IOException, InterruptedException {
        run(site, connections, screen, null);
    }

    /** With a dashboard, the release is left to the user. */
    static void run(Site site, DemoConnections connections, Screen screen, @Nullable DemoDashboard dashboard)
            throws IOException, InterruptedException {
        try (var server = new SiteServer(site)) {
            screen.say("Serving %s at %s".formatted(site.description(), server.url("/")));
            new Pages(connections.jdbi, connections.queue).createTables();
            String schedule = Crawl.schedule(connections.queue, server.url(site.start()));
            connections.queue.schedules().trigger(schedule);
            screen.say("Schedule %s crawls it every %s hours. Triggering the first crawl now."
                    .formatted(schedule, Crawl.INTERVAL.toHours()));

            var demo = new CrawlDemo(site, schedule, connections, screen);
            demo.crawlWithoutACap();
            if (dashboard == null) {
                demo.crawlWithACap();
                demo.retryInASandbox();
            } else {
                demo.leaveReleaseToUser(dashboard);
            }
        }
    }

    private void crawlWithoutACap() throws InterruptedException {
        screen.heading("1. Crawl with no cap on the size of a page");
        screen.say("%s is %s. The worker has a heap of %s MiB, and is restarted whenever it dies."
                .formatted(site.hugePage(), Screen.megabytes(site.sizeOf(site.hugePage())), HEAP_MIB));
        try (Supervisor worker = startWorker(NO_CAP)) {
            progress.follow(worker);
            checks.deathsWereOutOfMemory(worker.exitCodes());
            if (progress.isKindHeld()) {
                screen.say("So many pages were lethal that Cordon holds the whole kind until it is fixed.");
            } else {
                checks.killersAreQuarantined();
                checks.everyOtherPageIsFetched();
            }
            worker.terminate();
        }
    }

    private void crawlWithACap() throws InterruptedException {
        long cap = cap();
        screen.heading("2. Deploy a cap of %s on a fetch, and release the quarantine".formatted(mebibytes(cap)));
        int deathsBefore = queue.deaths().size();
        try (Supervisor worker = startWorker(cap)) {
            queue.releaseKind(Fetch.KIND.name());
            queue.tasks().inState(TaskState.QUARANTINED).release();
            progress.follow(worker);
            checks.killersAreRefused();
            checks.noDeathSince(deathsBefore, worker.exitCodes());
            checks.everyPageIsAccountedFor();
            checks.theSiteWillBeCrawledAgain(schedule);
            worker.terminate();
        }
    }

    private void retryInASandbox() throws InterruptedException {
        screen.heading("3. Remove the cap, read pages in a sandbox, and retry the large page");
        screen.say(
                "The worker now downloads and parses in child JVMs, each with a heap of %s MiB.".formatted(HEAP_MIB));
        int deathsBefore = queue.deaths().size();
        long task = checks.hugePageTask();
        try (Supervisor worker = startWorker(NO_CAP, "-Dcrawler.sandbox=" + HEAP_MIB + "m")) {
            queue.tasks().withId(task).retry();
            progress.follow(worker);
            checks.isQuarantinedForItsCrashes(task);
            checks.noDeathSince(deathsBefore, worker.exitCodes());
            worker.terminate();
        }
    }

    private void leaveReleaseToUser(DemoDashboard dashboard) throws InterruptedException {
        long cap = cap();
        screen.heading("2. Deploy a cap of %s on a fetch".formatted(mebibytes(cap)));
        try (Supervisor worker = startWorker(cap)) {
            screen.say(
                    "Your turn: find the page under Deaths, release it, and watch it be refused without another death.");
            dashboard.stayOpen();
        }
    }

    /** The usual cap, unless the site has a page under it that is dense enough to kill. */
    private long cap() {
        long smallestKiller = checks.killers().stream()
                .mapToLong(killer -> site.sizeOf(Timeline.page(killer)))
                .min()
                .orElse(NO_CAP);
        return smallestKiller > SizeCap.defaults().bytes()
                ? SizeCap.defaults().bytes()
                : Math.max(1, smallestKiller / 2);
    }

    private static String mebibytes(long bytes) {
        return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : Screen.megabytes(bytes);
    }

    private Supervisor startWorker(long cap, String... jvmOptions) {
        return Supervisor.of(CrawlerMain.class)
                .heap(HEAP_MIB + "m")
                .jvmOptions(OWN_SITE)
                .jvmOptions(jvmOptions)
                .arguments(connections.jdbcUrl, Long.toString(cap))
                .maxRestarts(200)
                .start();
    }
}
