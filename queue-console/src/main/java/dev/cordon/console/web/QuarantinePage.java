package dev.cordon.console.web;

import dev.cordon.BlockedKey;
import dev.cordon.Death;
import dev.cordon.Overview;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.ListSearch;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.operations.query.TaskDetail;
import dev.cordon.console.text.Formats;
import dev.cordon.console.web.http.DashboardResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Renders the quarantined tasks, the suspects, and the blocked and held keys. */
record QuarantinePage(WorkQueue queue) {
    private static final int PAGE_SIZE = 20;
    private static final int MAX_TASKS = 10_000;

    void addTo(Routes routes) {
        routes.get("/quarantine", this::quarantine);
    }

    DashboardResponse quarantine(PageContext page) {
        Overview overview = page.overview();
        ListSearch search = PagedList.search(page);
        TaskSelection tasks = queue.tasks();
        List<Long> quarantinedIds = tasks.inState(TaskState.QUARANTINED).ids(MAX_TASKS);
        List<Long> suspectIds = tasks.suspects()
                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                .ids(MAX_TASKS);
        PagedList<TaskStatus> quarantined =
                PagedList.of(page, "skip", PAGE_SIZE, search.tasks(queue, overview, quarantinedIds));
        PagedList<TaskStatus> suspects =
                PagedList.of(page, "suspects", PAGE_SIZE, search.tasks(queue, overview, suspectIds));
        PagedList<BlockedKey> blockedKeys = PagedList.of(page, "blocked", PAGE_SIZE, search.blockedKeys(overview));
        long[] blockers =
                blockedKeys.items().stream().mapToLong(BlockedKey::taskId).toArray();
        List<Death> deaths = quarantined.items().isEmpty() ? List.of() : queue.deaths();
        return page.render(
                "quarantine",
                Map.of(
                        "quarantined", quarantined,
                        "details",
                                quarantined.items().stream()
                                        .flatMap(task -> TaskDetail.of(queue, task, () -> deaths, 300).stream())
                                        .toList(),
                        "quarantinedNote", limitNote(quarantinedIds, MAX_TASKS),
                        "suspects", suspects,
                        "suspectsNote", limitNote(suspectIds, MAX_TASKS),
                        "blockedKeys", blockedKeys,
                        "blockers",
                                tasks.withId(blockers).list(PAGE_SIZE).stream()
                                        .collect(Collectors.toMap(TaskStatus::id, task -> task)),
                        "heldKeys", PagedList.of(page, "held", PAGE_SIZE, search.heldKeys(overview)),
                        "previews", PayloadPreviews.ofTasks(queue, suspects.items(), TaskPages.PREVIEW_LENGTH)));
    }

    /** Returns the end of a list's footer, which says so if the list may be incomplete. */
    static String limitNote(List<?> read, int limit) {
        return read.size() < limit
                ? ""
                : ". Only the first %s were read, and there may be more.".formatted(Formats.number(limit));
    }
}
