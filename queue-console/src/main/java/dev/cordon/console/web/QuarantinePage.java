package dev.cordon.console.web;

import dev.cordon.Death;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.BlockingTasks;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.operations.query.TaskDetail;
import dev.cordon.console.web.http.DashboardResponse;
import java.util.List;
import java.util.Map;

/** Renders the quarantined tasks, the suspects and the blocked keys. */
record QuarantinePage(WorkQueue queue) {
    private static final int QUARANTINE_PAGE_SIZE = 20;

    void addTo(Routes routes) {
        routes.get("/quarantine", this::quarantine);
    }

    DashboardResponse quarantine(PageContext page) {
        TaskSelection tasks = queue.tasks();
        List<TaskStatus> quarantined = tasks.inState(TaskState.QUARANTINED)
                .after(page.request.number("after", 0))
                .list(QUARANTINE_PAGE_SIZE + 1);
        List<TaskStatus> suspects = tasks.suspects()
                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                .list(QUARANTINE_PAGE_SIZE);
        List<Death> deaths = quarantined.isEmpty() ? List.of() : queue.deaths();
        return page.render(
                "quarantine",
                Map.of(
                        "quarantined",
                                quarantined.stream()
                                        .limit(QUARANTINE_PAGE_SIZE)
                                        .flatMap(task -> TaskDetail.of(queue, task, () -> deaths, 300).stream())
                                        .toList(),
                        "more", quarantined.size() > QUARANTINE_PAGE_SIZE,
                        "suspects", suspects,
                        "blockers", BlockingTasks.find(queue, page.overview(), QUARANTINE_PAGE_SIZE),
                        "previews", PayloadPreviews.ofTasks(queue, suspects, TaskPages.PREVIEW_LENGTH)));
    }
}
