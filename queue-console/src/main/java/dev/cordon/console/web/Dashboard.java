package dev.cordon.console.web;

import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Errands;
import dev.cordon.console.desk.NotFound;
import dev.cordon.console.desk.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes the requests that the guard lets through. */
public final class Dashboard implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Dashboard.class);
    private static final Pattern TASK = Pattern.compile("/tasks/(\\d{1,18})");

    private final Settings settings;
    private final Guard guard;
    private final Watch watch;
    private final TaskPages tasks;
    private final Map<String, Function<Page, Response>> pages;
    private final Map<String, Function<Page, Response>> changes;

    public Dashboard(WorkQueue queue, Settings settings, Map<String, Supplier<Response>> more) {
        this.settings = settings;
        this.guard = new Guard(settings);
        this.watch = new Watch(queue);
        this.tasks = new TaskPages(queue);
        QueuePages views = new QueuePages(queue, watch);
        Forms forms = new Forms(queue);
        this.pages = new HashMap<>(Map.of(
                "/", views::overview,
                "/tasks", tasks::list,
                "/tasks/confirm", tasks::confirm,
                "/quarantine", tasks::quarantine,
                "/deaths", views::deaths,
                "/schedules", views::schedules,
                "/batches", views::batches,
                "/workers", views::workers,
                "/enqueue", forms::enqueueForm));
        pages.put(
                "/schedules/delete",
                Forms.asking("/schedules", "Delete", "schedule", "Its unfinished tick is cancelled."));
        pages.put(
                "/batches/cancel",
                Forms.asking(
                        "/batches",
                        "Cancel",
                        "batch",
                        "Its unfinished tasks are cancelled, and its follow-up is enqueued."));
        pages.put(
                "/batches/delete",
                Forms.asking(
                        "/batches",
                        "Delete",
                        "batch",
                        "Its tasks stay. Its name is freed, so a job that creates it will run again."));
        more.forEach((path, response) -> pages.put(path, page -> response.get()));
        Assets.ALL.forEach((path, asset) -> pages.put(path, page -> asset));
        this.changes = Map.of(
                "/tasks/change",
                forms::changeTasks,
                "/pause",
                page -> forms.setPaused(page, true),
                "/resume",
                page -> forms.setPaused(page, false),
                "/kinds/release",
                page -> forms.errand(page, Errands::releaseKind),
                "/schedules/trigger",
                page -> forms.errand(page, Errands::triggerSchedule),
                "/schedules/delete",
                page -> forms.errand(page, Errands::deleteSchedule),
                "/batches/cancel",
                page -> forms.errand(page, Errands::cancelBatch),
                "/batches/delete",
                page -> forms.errand(page, Errands::deleteBatch),
                "/enqueue",
                forms::enqueue);
    }

    public Response handle(Request request) {
        return guard.refusal(request).orElseGet(() -> serve(new Page(request, settings, watch)));
    }

    private Response serve(Page page) {
        try {
            return page.request.method().equals("POST") ? change(page) : show(page);
        } catch (NotFound e) {
            return page.error(404, "Not found", e.getMessage());
        } catch (IllegalArgumentException e) {
            return page.error(400, "That cannot be done", e.getMessage());
        } catch (StoreException e) {
            return page.error(503, "The database did not answer", e.getMessage());
        } catch (RuntimeException e) {
            log.error("The dashboard could not serve {}", Words.line(page.request.path(), 200), e);
            return page.error(500, "Something went wrong", "The dashboard's log has the details.");
        }
    }

    private Response show(Page page) {
        String path = page.request.path();
        if (path.isEmpty()) {
            return page.redirect("/");
        }
        Matcher task = TASK.matcher(path);
        if (task.matches()) {
            return tasks.show(page, Long.parseLong(task.group(1)));
        }
        return route(page, pages, changes, "POST");
    }

    private Response change(Page page) {
        try {
            return route(page, changes, pages, "GET, HEAD");
        } finally {
            watch.expire();
        }
    }

    private static Response route(
            Page page, Map<String, Function<Page, Response>> routes, Map<String, ?> others, String allowed) {
        Function<Page, Response> route = routes.get(page.request.path());
        if (route != null) {
            return route.apply(page);
        }
        if (others.containsKey(page.request.path())) {
            return page.error(405, "Not allowed", "This address takes only " + allowed + ".")
                    .with("Allow", allowed);
        }
        throw new NotFound("There is no such page.");
    }

    @Override
    public void close() {
        watch.close();
    }
}
