package dev.cordon.examples.audit;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Who changed which fields of what. An edit of many fields is split over several entries.
 *
 * @param part its place among the entries of this revision, from 1
 */
public record AuditEntry(String subject, long revision, int part, String actor, Instant at, List<Change> changes) {
    /** The cap is the guard: whatever a publisher gets wrong, no worker is ever handed more than this. */
    public static final TaskKind<AuditEntry> KIND =
            TaskKind.of("audit", AuditEntry.class).maxPayloadBytes(256 * 1024);

    /** Each has two values, which escaping can double: 200 KiB at most, leaving 56 KiB for the paths. */
    private static final int MAX_CHANGES = 100;

    static List<Task<AuditEntry>> tasks(String subject, long revision, String actor, List<Change> changes) {
        Instant now = Instant.now();
        List<Task<AuditEntry>> tasks = new ArrayList<>();
        for (int from = 0; from < changes.size(); from += MAX_CHANGES) {
            List<Change> some = changes.subList(from, Math.min(from + MAX_CHANGES, changes.size()));
            tasks.add(KIND.task(new AuditEntry(subject, revision, tasks.size() + 1, actor, now, some)));
        }
        return tasks;
    }
}
