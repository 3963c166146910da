package dev.cordon.postgres.claim;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.claim.Backlog;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tracks where one worker's tasks are ready, so that its claims read nothing else: no kind without tasks, and none of the index
 * entries of earlier claims, which the server cannot remove while an old snapshot is open.
 *
 * <p>A search finds every range that has tasks, and notes its snapshot. From then on each claim reports the tasks that its last
 * snapshot did not show, such as those that committed late, and their cursors are added or moved back. A cursor moves forward only
 * to the first task that is visible, locked or not, so it never passes a task that another transaction locks and leaves.
 */
final class ClaimCursors {
    /** The search is repeated this often, in case rows were written in a way that claims cannot see, as by a restore. */
    private static final Duration SEARCH_INTERVAL = Duration.ofMinutes(1);
    /** The kinds with flow keys share this many cursors, or twice as many as they grow. */
    private static final int FLOW_CURSORS = 16_384;

    private static final int MIN_WINDOW = 256;
    /** After more new tasks than this, a search is cheaper than reading them all. Frequent searches are not, so the limit grows. */
    private static final int FIRST_ARRIVAL_LIMIT = 1024;

    private static final int MAX_ARRIVAL_LIMIT = 32 * 1024;

    private static final String SEARCH = """
            WITH ranges AS MATERIALIZED (SELECT digest, flow, rank, xid, queue, kind FROM cordon.ready_range)
            SELECT pg_current_snapshot()::text AS snapshot,
                   EXISTS (SELECT FROM ranges WHERE flow = 0 AND xid >= pg_snapshot_xmax(pg_current_snapshot())) AS restored, ARRAY(
                SELECT ARRAY[queue, kind, digest::text, flow::text, rank::text, head.xid::text, head.task_id::text]
                FROM ranges r, LATERAL (
                    SELECT xid, task_id FROM cordon.ready
                    WHERE cordon.digest(queue, kind) = r.digest AND flow = r.flow AND 0 - priority = r.rank
                    ORDER BY xid, task_id + 0 LIMIT 1) head
                WHERE (queue IN (SELECT unnest(queues) FROM cordon.worker WHERE id = :worker)) IS TRUE
                  AND (kind IN (SELECT unnest(kinds) FROM cordon.worker WHERE id = :worker)) IS TRUE) AS heads
            """;

    private static final String FLOW_HEADS = """
            SELECT (head).flow, 0 - (head).priority, (head).task_id FROM cordon.heads(:digest, :after, '{}', 'any') LIMIT :limit
            """;

    private final WorkerConnection connection;
    private final long worker;
    private final Map<Backlog, KindCursors> kinds = new HashMap<>();
    /** By kind, the first admission that may still be running. */
    private final Map<String, Long> countedFrom = new HashMap<>();

    private ClaimConditions conditions = ClaimConditions.UNKNOWN;
    private WorkerConnection.@Nullable Session session;
    private String snapshot = "";
    private boolean valid;
    private long searchedAt;
    private int windowSize = FLOW_CURSORS;
    private int arrivalLimit = FIRST_ARRIVAL_LIMIT;

    ClaimCursors(WorkerConnection connection, long worker) {
        this.connection = connection;
        this.worker = worker;
    }

    /** A new connection may reach another server, which has failed over or been restored, and so has other transaction ids. */
    void searchIfDue() {
        if (valid
                && Objects.equals(session, connection.session())
                && System.nanoTime() - searchedAt < SEARCH_INTERVAL.toNanos()) {
            return;
        }
        arrivalLimit = valid ? Math.max(FIRST_ARRIVAL_LIMIT, arrivalLimit / 2) : arrivalLimit;
        valid = false;
        boolean restored = search();
        if (restored) {
            connection.call(RestoredTasks::moveToFront);
            restored = search();
        }
        session = connection.session();
        searchedAt = System.nanoTime();
        valid = !restored;
    }

    /** Replaces all cursors, and returns whether any task is {@linkplain RestoredTasks restored}. */
    private boolean search() {
        kinds.clear();
        countedFrom.clear();
        boolean restored = connection.call(handle -> handle.createQuery(SEARCH)
                .bind("worker", worker)
                .map((row, context) -> {
                    for (String[] head : SqlValues.rows(row, "heads", String[].class)) {
                        Cursor cursor = Cursor.parse(head);
                        add(cursor);
                        if (cursor.hasKey()) {
                            of(cursor).forgetFlows();
                        }
                    }
                    snapshot = row.getString("snapshot");
                    return row.getBoolean("restored");
                })
                .one());
        resizeWindows();
        return restored;
    }

    void searchAgain() {
        valid = false;
    }

    /** Takes in what the function {@code claim_changes} returned. */
    void update(String newSnapshot, @Nullable List<String[]> arrivals, @Nullable ClaimConditions changed) {
        snapshot = newSnapshot;
        if (arrivals == null) {
            valid = false;
            arrivalLimit = Math.min(MAX_ARRIVAL_LIMIT, 4 * arrivalLimit);
        } else if (!arrivals.isEmpty()) {
            arrivals.forEach(arrival -> add(Cursor.parse(arrival)));
            resizeWindows();
        }
        if (changed != null) {
            valid &= conditions.server().isEmpty() || conditions.server().equals(changed.server());
            conditions = changed;
        }
    }

    /**
     * Moves a cursor to the first task that is left from it, or drops it if its range has none. The worker's last cursor stays if it
     * is plain, and moves past all known transactions. An idle worker then gets another such task in one call, and not in two.
     */
    void advance(Cursor cursor, Cursor.@Nullable Position head, boolean plain) {
        if (head != null && (cursor.hasKey() || head.rank() == cursor.position.rank())) {
            cursor.position = head;
            return;
        }
        KindCursors ofKind = of(cursor);
        ofKind.remove(cursor);
        if (ofKind.withoutKeys().isEmpty() && !ofKind.mayHaveFlows()) {
            kinds.remove(cursor.backlog);
        }
        if (plain && kinds.isEmpty()) {
            long xmax = Long.parseLong(snapshot.split(":", -1)[1]);
            cursor.position = new Cursor.Position(cursor.position.rank(), xmax, 0);
            add(cursor);
        }
    }

    /** The queues and kinds that may have ready tasks. */
    Map<Backlog, KindCursors> kinds() {
        return kinds;
    }

    KindCursors.Turns turnsAfter(Backlog backlog, long flow, boolean withoutKeys, int count) {
        KindCursors ofKind = kinds.get(backlog);
        return ofKind == null
                ? new KindCursors.Turns(List.of(), true)
                : ofKind.turnsAfter(flow, withoutKeys, count, windowSize, this::readFlows);
    }

    ClaimConditions conditions() {
        return conditions;
    }

    String snapshot() {
        return snapshot;
    }

    int arrivalLimit() {
        return arrivalLimit;
    }

    long countedFrom(String kind) {
        return countedFrom.getOrDefault(kind, 0L);
    }

    void setCountedFrom(String kind, long admission) {
        countedFrom.put(kind, admission);
    }

    private void add(Cursor cursor) {
        of(cursor).add(cursor, windowSize);
    }

    private KindCursors of(Cursor cursor) {
        return kinds.computeIfAbsent(cursor.backlog, backlog -> new KindCursors(backlog, cursor.digest));
    }

    private void resizeWindows() {
        long keyed = kinds.values().stream().filter(KindCursors::mayHaveFlows).count();
        windowSize = (int) Math.max(MIN_WINDOW, FLOW_CURSORS / Math.max(1, keyed));
    }

    private List<Cursor> readFlows(Backlog backlog, long digest, long afterFlow, int limit) {
        return connection.call(handle -> handle.createQuery(FLOW_HEADS)
                .bindMap(Map.of("digest", digest, "after", afterFlow, "limit", limit))
                .map((row, context) -> new Cursor(
                        backlog, digest, row.getLong(1), new Cursor.Position(row.getInt(2), 0, row.getLong(3))))
                .list());
    }
}
