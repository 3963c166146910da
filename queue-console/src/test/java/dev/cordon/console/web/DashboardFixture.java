package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Batch;
import dev.cordon.EnqueuedBatch;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServer;
import dev.cordon.testkit.Crash;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A queue in which one fetch task has killed three workers, one mail task has failed with hostile text, and the other
 * tasks have succeeded.
 */
public final class DashboardFixture implements AutoCloseable {
    static final TaskKind<Map<String, String>> FETCH = kind("fetch");
    static final TaskKind<Map<String, String>> MAIL = kind("mail").queue("post");
    static final TaskKind<Map<String, String>> BOOK = kind("book").order(KeyOrder.STRICT);
    static final String HOSTILE =
            "\"'><img src=x onerror=\"document.title='injected'\"></textarea><script>document.title='injected'</script>\u202e";

    public final TestQueue queue = TestQueue.inMemory();
    public final long killer;
    final long failed;
    private final List<DashboardServer> servers = new ArrayList<>();

    public DashboardFixture() {
        queue.runsOf(FETCH).take(Duration.ofSeconds(4));
        queue.worker()
                .concurrency(4)
                .handle(FETCH, (fetch, run) -> {
                    if (fetch.get("url").endsWith("everything.html")) {
                        Crash.now();
                    }
                })
                .handle(MAIL, (mail, run) -> {
                    throw new PermanentFailure(HOSTILE);
                })
                .start();
        failed = queue.enqueue(MAIL.task(Map.of("to", HOSTILE)).uniqueBy(HOSTILE))
                .id();
        fetch(6);
        killer = queue.enqueue(FETCH.task(Map.of("url", "https://example.org/everything.html")))
                .id();
        fetch(54);
        queue.advance(Duration.ofMinutes(3));
        queue.schedule(HOSTILE, Schedule.cron("0 6 * * *", ZoneOffset.UTC), MAIL.task(Map.of()));
    }

    /** Adds a batch of three tasks with one hostile flow key. The first fails and blocks the rest. Returns its id. */
    public long blockAKey() {
        queue.worker()
                .handle(BOOK, (entry, run) -> {
                    throw new PermanentFailure("No such account");
                })
                .start();
        EnqueuedBatch batch = queue.enqueueBatch(
                Batch.named(HOSTILE), Collections.nCopies(3, BOOK.task(Map.of()).flowKey(HOSTILE)));
        queue.advance(Duration.ofSeconds(5));
        return batch.tasks().get(0).id();
    }

    /** Returns the path of every page. */
    public List<String> pages() {
        String hostile = URLEncoder.encode(HOSTILE, UTF_8);
        return List.of(
                "/",
                "/?span=hour",
                "/tasks",
                "/tasks?state=failed&q=" + hostile,
                "/tasks/" + killer,
                "/tasks/" + failed,
                "/tasks/confirm?action=delete&state=failed",
                "/quarantine",
                "/deaths",
                "/schedules?cron=" + hostile,
                "/schedules/delete?name=" + hostile,
                "/batches",
                "/batches/cancel?name=" + hostile,
                "/workers",
                "/enqueue?payloads=" + hostile);
    }

    /** Serves the dashboard at the root, with no secret link. */
    public URI serve(DashboardOptions options) {
        return serve(queue, options.secretLink(false));
    }

    public URI serve(WorkQueue queue, DashboardOptions options) {
        try {
            servers.add(
                    DashboardServer.start(queue, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), options));
            return servers.get(servers.size() - 1).uri();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TaskState state(long id) {
        return queue.find(id).orElseThrow().state();
    }

    @Override
    public void close() {
        servers.forEach(DashboardServer::close);
        queue.close();
    }

    private void fetch(int pages) {
        queue.enqueueAll(IntStream.range(0, pages)
                .mapToObj(page -> FETCH.task(Map.of("url", "https://example.org/" + page)))
                .toList());
    }

    @SuppressWarnings("unchecked")
    private static TaskKind<Map<String, String>> kind(String name) {
        return TaskKind.of(name, (Class<Map<String, String>>) (Class<?>) Map.class);
    }
}
