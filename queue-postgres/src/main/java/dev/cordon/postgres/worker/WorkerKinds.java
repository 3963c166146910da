package dev.cordon.postgres.worker;

import dev.cordon.kind.SafestSettings;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.SettingsJson;
import dev.cordon.spi.task.KindSettings;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Keeps the settings with which each worker handles its kinds, and gives each kind the safest of them. */
final class WorkerKinds {
    private static final String LIVE = """
            SELECT settings FROM cordon.worker w JOIN cordon.worker_kind k ON k.worker_id = w.id
            WHERE death_id IS NULL AND id <> :leaving AND kind = ANY (:kinds::text[])
            GROUP BY settings ORDER BY max(started_at)
            """;

    private static final long NO_WORKER = 0;

    private WorkerKinds() {}

    /** For a worker whose row has been inserted. */
    static void join(Handle handle, long worker, List<KindSettings> kinds) {
        try (PreparedBatch batch = handle.prepareBatch(
                "INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (?, ?, ?::jsonb) ON CONFLICT DO NOTHING")) {
            kinds.forEach(kind -> batch.add(worker, kind.name(), SettingsJson.write(kind)));
            batch.execute();
        }
        // This locks the kinds' rows, and creates those that are missing.
        KindTable.store(handle, kinds);
        List<KindSettings> safest =
                safest(handle, kinds.stream().map(KindSettings::name).toList(), NO_WORKER);
        Set<KindSettings> stored = Set.copyOf(kinds);
        KindTable.store(
                handle, safest.stream().filter(kind -> !stored.contains(kind)).toList());
    }

    /** For a worker that leaves or has died. A kind that no other worker handles keeps its settings. */
    static void leave(Handle handle, long worker, List<String> kinds) {
        KindTable.lock(handle, kinds);
        KindTable.store(handle, safest(handle, kinds, worker));
    }

    /** The caller has locked the kinds' rows, so this sees every worker that has stored them before. */
    private static List<KindSettings> safest(Handle handle, List<String> kinds, long leaving) {
        return SafestSettings.of(handle.createQuery(LIVE)
                .bind("leaving", leaving)
                .bindArray("kinds", String.class, kinds)
                .mapTo(String.class)
                .map(json -> SettingsJson.read(json, KindSettings.class))
                .list());
    }
}
