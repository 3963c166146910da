package dev.cordon.console.operations.query;

import dev.cordon.BlockedKey;
import dev.cordon.Death;
import dev.cordon.Finding;
import dev.cordon.HeldKey;
import dev.cordon.Overview;
import dev.cordon.SearchResult;
import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerStatus;
import dev.cordon.Workload;
import dev.cordon.console.text.Formats;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Searches the lists that the API returns whole. It defines the searched fields for the dashboard and the command line alike. */
public record ListSearch(String text) {

    public ListPage.Source<Finding> findings(Overview overview) {
        return in(
                overview.findings(),
                finding ->
                        Stream.of(finding.message(), Formats.label(finding.type()), Formats.label(finding.severity())));
    }

    public ListPage.Source<Workload> workloads(Overview overview) {
        return in(overview.workloads(), work -> Stream.of(work.kind(), work.queue()));
    }

    public ListPage.Source<BlockedKey> blockedKeys(Overview overview) {
        return in(overview.blockedKeys(), key -> Stream.of(key.flowKey(), key.kind(), key.queue(), "#" + key.taskId()));
    }

    public ListPage.Source<HeldKey> heldKeys(Overview overview) {
        return in(overview.heldKeys(), key -> Stream.of(key.flowKey(), key.kind(), "#" + key.taskId()));
    }

    public ListPage.Source<WorkerStatus> workers(List<WorkerStatus> workers) {
        return in(
                workers,
                worker -> Stream.of(
                                List.of(
                                        worker.name(),
                                        worker.host(),
                                        "pid " + worker.pid(),
                                        worker.silent() ? "silent" : ""),
                                worker.kinds(),
                                worker.queues())
                        .flatMap(List::stream));
    }

    public ListPage.Source<Death> deaths(List<Death> deaths) {
        return in(
                deaths,
                death -> Stream.concat(
                        Stream.of(
                                "death " + death.id(),
                                death.worker(),
                                death.host(),
                                "pid " + death.pid(),
                                Formats.deathCause(death.cause())),
                        death.tasks().stream()
                                .map(task -> "#%s %s in %s".formatted(task.id(), task.kind(), task.queue()))));
    }

    public ListPage.Source<String> names(List<String> names) {
        return in(names, Stream::of);
    }

    /** Finds among the given tasks those with the text as their id, in their kind, or where {@link TaskSelection#containing} looks. */
    public ListPage.Source<TaskStatus> tasks(WorkQueue queue, Overview overview, List<Long> ids) {
        List<Long> matches = text.isEmpty() ? ids : matching(queue, overview, ids);
        return (skip, limit) -> new SearchResult<>(
                select(queue, SearchResult.of(matches, skip, limit).items()).list(limit), matches.size());
    }

    private List<Long> matching(WorkQueue queue, Overview overview, List<Long> ids) {
        TaskSelection tasks = select(queue, ids);
        int limit = Math.max(1, ids.size());
        Set<Long> found = new HashSet<>(tasks.containing(text).ids(limit));
        WorkloadSummary.names(overview, Workload::kind, null).stream()
                .filter(this::isIn)
                .forEach(kind -> found.addAll(tasks.ofKind(kind).ids(limit)));
        return ids.stream()
                .filter(id -> found.contains(id) || text.equals("#" + id) || text.equals(id.toString()))
                .toList();
    }

    private static TaskSelection select(WorkQueue queue, List<Long> ids) {
        return queue.tasks().withId(ids.stream().mapToLong(Long::longValue).toArray());
    }

    /** Finds the items that have the text in one of their fields. */
    public <T> ListPage.Source<T> in(List<T> all, Function<T, Stream<String>> fields) {
        List<T> matches = all.stream()
                .filter(item -> fields.apply(item).anyMatch(this::isIn))
                .toList();
        return (skip, limit) -> SearchResult.of(matches, skip, limit);
    }

    private boolean isIn(String field) {
        return field.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
    }
}
