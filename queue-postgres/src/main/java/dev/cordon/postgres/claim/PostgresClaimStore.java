package dev.cordon.postgres.claim;

import dev.cordon.postgres.claim.ClaimCursors.Cursor;
import dev.cordon.postgres.claim.ClaimCursors.Position;
import dev.cordon.postgres.claim.ClaimCursors.Snapshot;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.flow.PostgresCandidates;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.task.Claim;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Claims tasks for one worker, and loads their payloads. */
public final class PostgresClaimStore implements ClaimStore {
    /** The cursors are reset this often, so that a task which a cursor has wrongly passed is still found. */
    private static final Duration RESET_INTERVAL = Duration.ofMinutes(1);

    /**
     * Merges the kinds of each queue first, and then locks only the tasks that it takes, skipping locked rows.
     *
     * <ol>
     *   <li>{@code head} finds the first visible task of each cursor.
     *   <li>{@code first} reads a few tasks from each cursor without locks, and merges them. It stops at the last task that it
     *       read from any cursor, since unread ones may come next. That is enough to fill the free slots, but may be less than
     *       the whole prefetch. If all those tasks can be locked, they are the candidates.
     *   <li>Otherwise, and in a queue with tasks at only one cursor, it locks a few tasks from each cursor and keeps that many.
     * </ol>
     *
     * <p>The share lock on the worker delays its recovery until the claim has committed. An empty claim takes
     * none, and so writes nothing.
     */
    private static final String CLAIM = """
            WITH open_kind AS MATERIALIZED (
                SELECT ARRAY(SELECT name FROM cordon.free_kind WHERE name = ANY (:kinds::text[]) AND NOT on_trial AND NOT limited) AS names
            ), demand AS MATERIALIZED (
                SELECT * FROM unnest(:queues::text[], :slots::integer[], :most::integer[], :bytes::bigint[])
                    AS demand (queue, slots, most, bytes)
                WHERE queue <> ALL (ARRAY(SELECT name FROM cordon.pause WHERE what = 'queue'))
            ), head AS MATERIALIZED (
                SELECT c.number, c.queue, c.kind, c.last_rank, first.*
                FROM unnest(:atQueue::text[], :atKind::text[], :atRank::integer[], :atXid::text[]::xid8[], :atId::bigint[],
                            :lastRank::integer[], :recheck::text[])
                    WITH ORDINALITY AS c (queue, kind, rank, xid, id, last_rank, recheck, number)
                LEFT JOIN LATERAL (
                    (SELECT late.* FROM unnest(c.recheck::xid8[]) AS passed (xid), LATERAL (
                        SELECT 0 - priority AS rank, xid, task_id FROM cordon.ready
                        WHERE cordon.digest(queue, kind) = cordon.digest(c.queue, c.kind) AND flow = 0
                          AND 0 - priority = c.rank AND xid = passed.xid
                        ORDER BY task_id + 0 LIMIT 1
                     ) late WHERE c.recheck <> '{}' AND pg_visible_in_snapshot(passed.xid, pg_current_snapshot()))
                    UNION ALL
                    (SELECT 0 - priority, xid, task_id FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = cordon.digest(c.queue, c.kind) AND flow = 0
                       AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.id) AND 0 - priority <= c.last_rank
                     ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1)
                    LIMIT 1
                ) first ON true
                -- IS TRUE keeps this a look-up in a hash table.
                WHERE (c.kind IN (SELECT unnest(names) FROM open_kind)) IS TRUE AND c.queue = ANY (ARRAY(SELECT queue FROM demand))
            ), source AS MATERIALIZED (
                SELECT *, least(most, CASE WHEN NOT quick THEN slots + 1 END, greatest(
                    -- Enough to fill the slots; more from the first cursors; and three standard deviations above an even share.
                    least(most, slots + 8) - place + 1, most / place / place,
                    2 + (most::float8 / sources + 3 * sqrt(most::float8 / sources))::bigint)) AS depth
                FROM (
                    SELECT head.*, slots, most::bigint, kind IN (SELECT unnest(:quick::text[])) AS quick,
                           count(*) OVER (PARTITION BY queue) AS sources,
                           row_number() OVER (PARTITION BY queue ORDER BY rank, xid, task_id) AS place
                    FROM head JOIN demand USING (queue) WHERE task_id IS NOT NULL
                ) ranked
            ), picked AS MATERIALIZED (
                SELECT candidate.* FROM demand, LATERAL (
                    SELECT ARRAY(
                        SELECT row FROM (
                            SELECT row, sum(last) OVER (ORDER BY rank, xid, task_id ROWS UNBOUNDED PRECEDING) - last AS ends
                            FROM (
                                SELECT next.* FROM source s, LATERAL (
                                    SELECT *, (row_number() OVER () = s.depth)::integer AS last FROM (
                                        SELECT ctid AS row, 0 - priority AS rank, xid, task_id FROM cordon.ready
                                        WHERE cordon.digest(queue, kind) = cordon.digest(s.queue, s.kind) AND flow = 0 AND kind = s.kind
                                          AND (0 - priority, xid, task_id + 0) >= (s.rank, s.xid, s.task_id)
                                          AND 0 - priority <= s.last_rank
                                        ORDER BY 0 - priority, xid, task_id + 0 LIMIT s.depth) found
                                ) next WHERE s.queue = demand.queue AND s.sources > 1 AND s.place <= demand.most
                                ORDER BY next.rank, next.xid, next.task_id LIMIT demand.most) merged
                        ) marked WHERE ends = 0) AS rows,
                        least(most, greatest(1, slots, most / (SELECT max(sources) FROM source WHERE queue = demand.queue))) AS few
                    OFFSET 0
                ) first, LATERAL (
                    SELECT count(*) > 0 AND count(*) = cardinality(first.rows) AS all_locked
                    FROM (SELECT FROM cordon.ready WHERE ctid = ANY (first.rows) FOR UPDATE SKIP LOCKED) locked
                ) attempt, LATERAL (
                    SELECT *, row_number() OVER claim_order AS ordinal, sum(payload_bytes) OVER claim_order AS total,
                           bool_and(quick) OVER claim_order AS all_quick
                    FROM (
                        SELECT * FROM (
                            SELECT ctid AS row, cordon.waiting_rank(priority, interruptions) AS rank,
                                   '0'::xid8 AS xid, task_id, run_at, payload_bytes, attempts,
                                   interruptions, lane, queue, kind, trouble, false AS quick
                            FROM cordon.waiting
                            WHERE lane = 'ahead' AND NOT parked AND run_at <= now() AND flow = 0
                              AND queue = demand.queue AND kind = ANY ((TABLE open_kind)::text[])
                            ORDER BY rank, run_at, task_id LIMIT least(demand.most, demand.slots + 1) FOR UPDATE SKIP LOCKED
                        ) ahead
                        UNION ALL
                        SELECT ctid, 0 - priority, xid, task_id, run_at, payload_bytes, attempts,
                               0, 'backlog' COLLATE "C", queue, kind, trouble, kind IN (SELECT unnest(:quick::text[]))
                        FROM cordon.ready WHERE all_locked AND ctid = ANY (first.rows)
                        UNION ALL
                        SELECT backlog.*, s.quick FROM source s, LATERAL (
                            SELECT ctid, 0 - priority, xid, task_id, run_at, payload_bytes, attempts,
                                   0, 'backlog' COLLATE "C", queue, kind, trouble
                            FROM cordon.ready
                            WHERE cordon.digest(queue, kind) = cordon.digest(s.queue, s.kind) AND flow = 0 AND kind = s.kind
                              AND (0 - priority, xid, task_id + 0) >= (s.rank, s.xid, s.task_id) AND 0 - priority <= s.last_rank
                            ORDER BY 0 - priority, xid, task_id + 0
                            LIMIT least(first.few, CASE WHEN NOT s.quick THEN demand.slots + 1 END) FOR UPDATE SKIP LOCKED
                        ) backlog WHERE NOT all_locked AND s.queue = demand.queue
                    ) heads
                    WINDOW claim_order AS (ORDER BY rank, xid, CASE lane WHEN 'ahead' THEN run_at END, task_id ROWS UNBOUNDED PRECEDING)
                ) candidate
                WHERE (ordinal <= demand.slots OR ordinal <= CASE WHEN all_locked THEN demand.most ELSE first.few END AND all_quick)
                  AND (ordinal = 1 OR total <= demand.bytes)
            ), alive AS MATERIALIZED (
                SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL AND EXISTS (TABLE picked) FOR KEY SHARE
            ), from_waiting AS (
                DELETE FROM cordon.waiting
                WHERE task_id = ANY (ARRAY(SELECT task_id FROM picked WHERE lane = 'ahead')) AND EXISTS (TABLE alive)
            ), from_ready AS (
                DELETE FROM cordon.ready
                WHERE ctid = ANY (ARRAY(SELECT row FROM picked WHERE lane = 'backlog')) AND EXISTS (TABLE alive)
            ), claimed AS (
                INSERT INTO cordon.running
                    (worker_id, claim, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble)
                SELECT :worker, :claim, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble
                FROM picked WHERE EXISTS (TABLE alive)
            )
            SELECT pg_current_snapshot()::text AS snapshot, seen.*, taken.*
            FROM (SELECT array_agg(number) AS cursors, array_agg(rank) AS head_ranks,
                         array_agg(xid::text::bigint) AS head_xids, array_agg(task_id) AS head_ids FROM head) seen,
                 (SELECT array_agg(task_id) AS ids, array_agg(queue) AS queues, array_agg(kind) AS kinds,
                         array_agg(payload_bytes) AS sizes, array_agg(attempts) AS attempts,
                         array_agg(interruptions) AS interruptions
                  FROM picked WHERE EXISTS (TABLE alive)) taken
            """;

    private static final String LOAD =
            "SELECT id, payload, fire_time, trace, salt FROM cordon.task WHERE id = ANY (:ids)";

    /** Reads one entry of ready_in_line for each queue and kind, and the due tasks in the lane {@code ahead}. */
    private static final String BACKLOGS = """
            WITH ahead AS MATERIALIZED (
                SELECT DISTINCT queue, kind FROM cordon.waiting WHERE lane = 'ahead' AND NOT parked AND run_at <= now()
            )
            SELECT q.queue, k.name AS kind FROM unnest(cordon.free_queues(:queues)) AS q (queue), cordon.free_kind k
            WHERE k.name = ANY (:kinds::text[]) AND NOT k.on_trial AND (
                EXISTS (SELECT FROM cordon.ready WHERE cordon.digest(queue, kind) = cordon.digest(q.queue, k.name) OFFSET 0)
                OR EXISTS (SELECT FROM ahead WHERE queue = q.queue AND kind = k.name))
            ORDER BY q.queue COLLATE "C", k.name
            """;

    private final WorkerConnection connection;
    private final DirectQuery claim;
    private final DirectQuery load;
    private final ClaimCursors cursors = new ClaimCursors();
    private WorkerConnection.@Nullable Session session;
    private long resetAt;
    private long lastNumber;

    /** Whether the server may have changed, and its restored tasks have yet to be moved. */
    private boolean newServer;

    public PostgresClaimStore(WorkerConnection connection, SchemaName schema) {
        this.connection = connection;
        this.claim = new DirectQuery(schema, CLAIM);
        this.load = new DirectQuery(schema, LOAD);
    }

    @Override
    public Map<Long, LoadedTask> load(Collection<Long> taskIds) {
        return connection.call(handle -> load.run(handle, Map.of("ids", DirectQuery.ids(taskIds)), rows -> {
            Map<Long, LoadedTask> loads = new HashMap<>(taskIds.size() * 2);
            while (rows.next()) {
                loads.put(
                        rows.getLong(1),
                        new LoadedTask(
                                rows.getBytes(2), rows.getLong(5), SqlValues.instant(rows, 3), rows.getString(4)));
            }
            return loads;
        }));
    }

    @Override
    public List<Backlog> backlogs(Scope scope) {
        return connection.call(handle -> handle.createQuery(BACKLOGS)
                .bindMethods(scope)
                .mapTo(Backlog.class)
                .list());
    }

    @Override
    public Optional<Admission> admit(long worker, String kind, AdmissionRule rule) {
        checkServer();
        return PostgresCandidates.admit(connection, worker, nextNumber(), kind, rule);
    }

    @Override
    public List<Claim> claim(long worker, List<String> kinds, List<String> quick, List<Demand> demands) {
        checkServer();
        if (System.nanoTime() - resetAt > RESET_INTERVAL.toNanos()) {
            resetCursors();
        }
        return connection.call(handle -> claim(handle, worker, kinds, quick, demands));
    }

    /** The {@linkplain dev.cordon.spi.task.RunId#claim() number} for a claim that is about to be made, here or for isolation. */
    public long nextNumber() {
        return ++lastNumber;
    }

    /** A new connection may reach another server, which has failed over or been restored, and so has other transaction ids. */
    void checkServer() {
        if (newServer || session == null || !session.equals(connection.session())) {
            newServer = connection.call(RestoredTasks::moveToFront);
            session = connection.session();
            resetCursors();
        }
    }

    private void resetCursors() {
        cursors.reset();
        resetAt = System.nanoTime();
    }

    private List<Claim> claim(
            Handle handle, long worker, List<String> kinds, Collection<String> quick, List<Demand> demands) {
        List<String> queues = demands.stream().map(Demand::queue).toList();
        List<Cursor> at = cursors.covering(queues, kinds);
        long number = nextNumber();
        Map<String, Object> arguments = new HashMap<>();
        arguments.put("claim", number);
        arguments.put("worker", worker);
        arguments.put("kinds", kinds.toArray(String[]::new));
        arguments.put("quick", quick.toArray(String[]::new));
        arguments.put("queues", queues.toArray(String[]::new));
        arguments.put("slots", numbers(demands, Demand::slots));
        arguments.put("most", numbers(demands, demand -> (long) demand.slots() + demand.prefetch()));
        arguments.put("bytes", numbers(demands, Demand::bytes));
        arguments.put("atQueue", texts(at, Cursor::queue));
        arguments.put("atKind", texts(at, Cursor::kind));
        arguments.put("atRank", numbers(at, cursor -> cursor.from().rank()));
        arguments.put("atXid", texts(at, cursor -> Long.toString(cursor.from().xid())));
        arguments.put("atId", numbers(at, cursor -> cursor.from().id()));
        arguments.put("lastRank", numbers(at, Cursor::lastRank));
        arguments.put("recheck", texts(at, PostgresClaimStore::recheck));
        return claim.run(handle, arguments, row -> {
            row.next();
            advance(at, row);
            return taken(row, number);
        });
    }

    private void advance(List<Cursor> at, ResultSet row) throws SQLException {
        if (row.getArray("cursors") == null) {
            return;
        }
        Snapshot snapshot = Snapshot.parse(row.getString("snapshot"));
        Long[] numbers = SqlValues.array(row, "cursors", Long[].class);
        Integer[] ranks = SqlValues.array(row, "head_ranks", Integer[].class);
        Long[] xids = SqlValues.array(row, "head_xids", Long[].class);
        Long[] ids = SqlValues.array(row, "head_ids", Long[].class);
        if (!cursors.acceptSnapshot(snapshot)) {
            newServer = true;
            return;
        }
        for (int i = 0; i < numbers.length; i++) {
            Position head = ids[i] == null ? null : new Position(ranks[i], xids[i], ids[i]);
            cursors.advance(at.get(numbers[i].intValue() - 1), head, snapshot);
        }
    }

    private static List<Claim> taken(ResultSet row, long number) throws SQLException {
        if (row.getArray("ids") == null) {
            return List.of();
        }
        Long[] ids = SqlValues.array(row, "ids", Long[].class);
        String[] queues = SqlValues.array(row, "queues", String[].class);
        String[] kinds = SqlValues.array(row, "kinds", String[].class);
        Integer[] sizes = SqlValues.array(row, "sizes", Integer[].class);
        Integer[] attempts = SqlValues.array(row, "attempts", Integer[].class);
        Integer[] interruptions = SqlValues.array(row, "interruptions", Integer[].class);
        List<Claim> claims = new ArrayList<>(ids.length);
        for (int i = 0; i < ids.length; i++) {
            claims.add(new Claim(ids[i], number, queues[i], kinds[i], sizes[i], attempts[i], interruptions[i]));
        }
        return claims;
    }

    private static String recheck(Cursor cursor) {
        return cursor.recheck().stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
    }

    private static <T> long[] numbers(List<T> rows, ToLongFunction<T> value) {
        return rows.stream().mapToLong(value).toArray();
    }

    private static <T> String[] texts(List<T> rows, Function<T, String> value) {
        return rows.stream().map(value).toArray(String[]::new);
    }
}
