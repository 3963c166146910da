package dev.cordon.postgres.flow;

import static java.util.stream.Collectors.toMap;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.flow.Candidates;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.flow.KindState;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.Lane;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Reads the due tasks of one kind, and claims one for isolation. A claim has the kind's lock, an advisory lock that lasts for one
 * transaction. Every statement after the lock sees all earlier claims, and meanwhile the kind's runs can only become fewer.
 *
 * @param claim the number of the run that begins here
 * @param locking whether candidates are locked as they are read, and those that another transaction has locked are left out
 */
public record PostgresCandidates(Handle handle, long worker, long claim, Kind kind, boolean locking)
        implements Candidates {
    /** The kind as it was read at {@code now}. Its {@code names} include its aliases. */
    public record Kind(String name, List<String> names, Limits limits, boolean onTrial, Instant now) {}

    private static final String LOCK_KIND = """
            SELECT *, clock_timestamp() AS now FROM (
                SELECT name, names, on_trial, max_running, max_running_per_key, key_order AS "order",
                       rate_starts AS rate_limit_starts, extract(epoch FROM rate_period) AS rate_limit_period,
                       key_rate_starts AS rate_limit_per_key_starts, extract(epoch FROM key_rate_period) AS rate_limit_per_key_period
                FROM cordon.kind
                WHERE name = (SELECT name FROM cordon.free_kind WHERE name = :kind)
                  AND EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL) OFFSET 0
            ) k WHERE cordon.enter_gate(names)
            """;

    /** Walks waiting_by_time. */
    private static final String OUTSIDE_BACKLOG = """
            SELECT task_id, queue, kind, payload_bytes, attempts, interruptions, flow, lane, suspicion,
                   CASE WHEN :order = 'any' OR flow = 0 THEN false
                        ELSE cordon.is_behind(task_id, flow, queue, :names::text[], :names::text[], :order) END
            FROM cordon.waiting
            WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now()
              AND kind = ANY (:names::text[]) AND queue = ANY ((SELECT cordon.free_queues(:queues))::text[])
            ORDER BY cordon.waiting_rank(priority, interruptions), run_at, task_id
            """;

    private static final String HEADS = """
            SELECT (head).task_id, (head).queue, (head).kind, (head).payload_bytes, (head).attempts, 0, (head).flow, 'backlog', 0, behind
            FROM cordon.heads(cordon.digest(:queue, :kind), :after, :names::text[], :order)
            WHERE NOT EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = :queue) LIMIT :limit
            """;

    private static final String HOLDS = """
            SELECT DISTINCT flow, until FROM unnest(:flows::bigint[]) flow, cordon.hold_end(:names::text[], flow) until
            WHERE until IS NOT NULL AND EXISTS (SELECT FROM cordon.key_hold WHERE key_hold.until > '-infinity')
            """;

    private static final String LOCK_WAITING =
            "SELECT task_id FROM cordon.waiting WHERE task_id = ANY (:ids) FOR UPDATE SKIP LOCKED";

    /** Walks ready_in_line. */
    private static final String LOCK_FIRST_OF_FLOWS = """
            SELECT task_id, queue, kind, payload_bytes, attempts, 0, wanted.flow, 'backlog', 0, false
            FROM unnest(:flows::bigint[]) AS wanted (flow), LATERAL (
                SELECT task_id, queue, kind, payload_bytes, attempts FROM cordon.ready
                WHERE cordon.digest(queue, kind) = cordon.digest(:queue, :kind) AND flow = wanted.flow
                ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1 FOR UPDATE SKIP LOCKED) first
            """;

    /**
     * Takes a locked task. One whose payload was replaced before the lock has another queue, flow or size, or else is equivalent to
     * the chosen one. The share lock on the worker delays its recovery until the claim has committed.
     */
    private static final String TAKE = """
            WITH alive AS MATERIALIZED (
                SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL FOR KEY SHARE
            ), from_ready AS (
                DELETE FROM cordon.ready WHERE task_id = :id AND :lane = 'backlog' AND EXISTS (TABLE alive)
                RETURNING task_id, run_at, payload_bytes, attempts, 0 AS interruptions, 'backlog' AS lane, queue, kind, trouble, flow
            ), from_waiting AS (
                DELETE FROM cordon.waiting
                WHERE task_id = :id AND (flow + 0, payload_bytes, queue, kind, lane || '') = (:flow, :size, :queue, :kind, :lane)
                  AND (parked OR run_at > now()) IS FALSE AND EXISTS (TABLE alive)
                RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow
            )
            INSERT INTO cordon.running
                (worker_id, claim, admission, alone, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow)
            SELECT :worker, :claim, nextval('cordon.admission'), true, * FROM (TABLE from_ready UNION ALL TABLE from_waiting) taken
            RETURNING task_id
            """;

    /** Takes the kind's lock. The result is empty if the worker is dead, the kind is held or paused, or that takes too long. */
    public static Optional<PostgresCandidates> lockKind(Handle handle, long worker, long claim, String kind) {
        return handle.createQuery(LOCK_KIND)
                .bind("worker", worker)
                .bind("kind", kind)
                .mapTo(Kind.class)
                .findOne()
                .map(found -> new PostgresCandidates(handle, worker, claim, found, true));
    }

    /** Carries out a rule's decision. The result has no task if the chosen one had changed. */
    public Admission admit(AdmissionRule rule) {
        Admission decision = rule.apply(new KindState(kind.now(), kind.limits(), kind.onTrial(), running()), this);
        if (!decision.windows().isEmpty()) {
            RateTable.write(handle, Collections.min(kind.names()), decision.windows());
        }
        Optional<Candidate> taken =
                decision.chosen().filter(task -> decision.action() == Admission.Action.NONE || take(task));
        return new Admission(taken, decision.action(), decision.windows(), decision.opensIn());
    }

    private Map<Long, Integer> running() {
        return query("SELECT flow, count(*) FROM cordon.limited_run WHERE kind = ANY (:names::text[]) GROUP BY flow")
                .map((row, context) -> Map.entry(row.getLong(1), row.getInt(2)))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<Candidate> outsideBacklog(List<String> queues) {
        List<Candidate> waiting = query(OUTSIDE_BACKLOG)
                .bindArray("queues", String.class, queues)
                .map(this::candidate)
                .list();
        if (!locking || waiting.isEmpty()) {
            return waiting;
        }
        Set<Long> locked = handle.createQuery(LOCK_WAITING)
                .bindArray(
                        "ids",
                        Long.class,
                        waiting.stream().map(task -> task.claim().id()).toList())
                .mapTo(Long.class)
                .set();
        return waiting.stream()
                .filter(task -> locked.contains(task.claim().id()))
                .toList();
    }

    @Override
    public List<Candidate> heads(String queue, long afterFlow, int limit) {
        List<Candidate> heads = query(HEADS)
                .bind("queue", queue)
                .bind("after", afterFlow)
                .bind("limit", limit)
                .map(this::candidate)
                .list();
        return locking ? lockHeads(queue, heads) : heads;
    }

    /**
     * Replaces each head with the first task of its flow that can be locked. In an ordered flow that must be the head itself.
     * A flow with no such task stays in the list, marked as behind, since a shorter list would mean that no flows follow.
     */
    private List<Candidate> lockHeads(String queue, List<Candidate> heads) {
        List<Long> open = heads.stream()
                .filter(head -> !head.behind())
                .map(Candidate::flow)
                .toList();
        Map<Long, Candidate> firsts = query(LOCK_FIRST_OF_FLOWS)
                .bind("queue", queue)
                .bindArray("flows", Long.class, open)
                .map(this::candidate)
                .collect(toMap(Candidate::flow, task -> task));
        return heads.stream()
                .map(head -> Optional.ofNullable(firsts.get(head.flow()))
                        .filter(first -> !isOrdered(head.flow())
                                || first.claim().id() == head.claim().id())
                        .orElseGet(() -> new Candidate(head.claim(), head.flow(), head.lane(), head.suspicion(), true)))
                .toList();
    }

    private boolean isOrdered(long flow) {
        return kind.limits().order() != KeyOrder.ANY && flow != Flows.NO_KEY;
    }

    @Override
    public Map<Long, RateWindow> windows(Collection<Long> flows) {
        return RateTable.read(handle, Collections.min(kind.names()), flows);
    }

    @Override
    public Map<Long, Instant> holds(Collection<Long> flows) {
        return query(HOLDS)
                .bindArray("flows", Long.class, flows)
                .map((row, context) ->
                        Map.entry(row.getLong(1), row.getTimestamp(2).toInstant()))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private boolean take(Candidate task) {
        return query(TAKE)
                .bind("worker", worker)
                .bind("claim", claim)
                .bind("id", task.claim().id())
                .bind("flow", task.flow())
                .bind("size", task.claim().payloadBytes())
                .bind("queue", task.claim().queue())
                .bind("lane", SqlValues.word(task.lane()))
                .mapTo(Long.class)
                .findOne()
                .isPresent();
    }

    private Query query(String sql) {
        return handle.createQuery(sql)
                .bind("kind", kind.name())
                .bind("order", SqlValues.word(kind.limits().order()))
                .bindArray("names", String.class, kind.names());
    }

    /** Reads by position, since an overview reads thousands. */
    private Candidate candidate(ResultSet row, StatementContext context) throws SQLException {
        return new Candidate(
                new Claim(
                        row.getLong(1),
                        claim,
                        row.getString(2),
                        row.getString(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getInt(6)),
                row.getLong(7),
                SqlValues.word(row.getString(8), Lane.class),
                row.getDouble(9),
                row.getBoolean(10));
    }
}
