package dev.cordon.postgres.flow;

import static java.util.stream.Collectors.toMap;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.postgres.connection.WorkerConnection;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Reads and claims the tasks of one kind under its claim lock, an advisory lock that lasts for one transaction. Every
 * statement after the lock sees all earlier claims, and meanwhile the kind's runs can only become fewer. Candidates
 * that were read without row locks are checked again as they are claimed.
 *
 * @param claim the number of the runs that begin here
 */
public record PostgresCandidates(Handle handle, long worker, long claim, Kind kind, Locking locking)
        implements Candidates {

    /** The kind as it was read at {@code now}. Its {@code names} include its aliases. */
    public record Kind(String name, List<String> names, Limits limits, boolean onTrial, Instant now) {}

    /** Which candidates are locked as they are read. Those that another transaction has locked are then left out. */
    public enum Locking {
        NONE,

        /** A suspect reserves a permit and makes a worker drain before it is taken, so its lock must be noticed earlier. */
        SUSPECTS,

        ALL
    }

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

    private static final String LOCK_WAITING =
            "SELECT task_id FROM cordon.waiting WHERE task_id = ANY (:ids) FOR UPDATE SKIP LOCKED";

    /** Walks ready_in_line. */
    private static final String READ_BACKLOG = """
            SELECT task_id, queue, kind, payload_bytes, attempts, 0, wanted.flow, 'backlog', 0, false
            FROM unnest(:flows::bigint[]) WITH ORDINALITY AS wanted (flow, ordinal), LATERAL (
                SELECT *, row_number() OVER () AS depth FROM (
                    SELECT task_id, queue, kind, payload_bytes, attempts FROM cordon.ready
                    WHERE cordon.digest(queue, kind) = cordon.digest(:queue, :kind) AND flow = wanted.flow
                    ORDER BY 0 - priority, xid, task_id + 0 LIMIT :each) in_flow) first
            ORDER BY depth, ordinal
            """;

    private static final String LOCK_BACKLOG = """
            SELECT task_id, queue, kind, payload_bytes, attempts, 0, wanted.flow, 'backlog', 0, false
            FROM unnest(:flows::bigint[]) WITH ORDINALITY AS wanted (flow, ordinal), LATERAL (
                SELECT *, row_number() OVER () AS depth FROM (
                    SELECT task_id, queue, kind, payload_bytes, attempts FROM cordon.ready
                    WHERE cordon.digest(queue, kind) = cordon.digest(:queue, :kind) AND flow = wanted.flow
                    ORDER BY 0 - priority, xid, task_id + 0 LIMIT :each FOR UPDATE SKIP LOCKED) in_flow) first
            ORDER BY depth, ordinal
            """;

    /**
     * Finds the tasks by primary key and skips locked rows. The other conditions are written so that no index serves
     * them. A task whose payload was replaced meanwhile has another queue, flow or size, or else is equivalent to the
     * chosen one. The share lock on the worker delays its recovery until the claim has committed.
     */
    private static final String TAKE = """
            WITH alive AS MATERIALIZED (
                SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL FOR KEY SHARE
            ), chosen AS MATERIALIZED (
                SELECT * FROM unnest(:ids::bigint[], :flows::bigint[], :sizes::integer[], :queues::text[], :lanes::text[])
                    AS chosen (id, flow, size, queue, lane) WHERE EXISTS (TABLE alive)
            ), from_ready AS (
                DELETE FROM cordon.ready WHERE ctid = ANY (ARRAY(
                    SELECT found.row FROM chosen c, LATERAL (
                        SELECT ctid AS row FROM cordon.ready
                        WHERE task_id = c.id AND (flow + 0, payload_bytes, queue, kind) = (c.flow, c.size, c.queue, :kind)
                        FOR UPDATE SKIP LOCKED) found
                    WHERE c.lane = 'backlog'))
                RETURNING task_id, run_at, payload_bytes, attempts, 0 AS interruptions, 'backlog' AS lane, queue, kind, trouble, flow
            ), from_waiting AS (
                DELETE FROM cordon.waiting WHERE task_id = ANY (ARRAY(
                    SELECT found.task_id FROM chosen c, LATERAL (
                        SELECT task_id FROM cordon.waiting
                        WHERE task_id = c.id AND (flow + 0, payload_bytes, queue, kind, lane || '') = (c.flow, c.size, c.queue, :kind, c.lane)
                          AND (parked OR run_at > now()) IS FALSE
                        FOR UPDATE SKIP LOCKED) found
                    WHERE c.lane <> 'backlog'))
                RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow
            ), claimed AS (
                INSERT INTO cordon.running
                    (worker_id, claim, alone, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow)
                SELECT :worker, :claim, :alone, * FROM (TABLE from_ready UNION ALL TABLE from_waiting) taken
                RETURNING task_id
            )
            SELECT ARRAY(TABLE claimed) AS ids
            """;

    /**
     * Applies a rule under the kind's lock. The backlog is first read without locks, which is cheaper. If the rule then chooses a task
     * that is locked or has changed, the transaction is rolled back, and the rule is applied again to candidates that are
     * locked as they are read. Otherwise it would choose the same task for as long as an application's transaction locks it.
     */
    public static Optional<Admission> admit(
            WorkerConnection connection, long worker, long claim, String kind, AdmissionRule rule) {
        AtomicBoolean missed = new AtomicBoolean();
        Optional<Admission> result =
                connection.transaction(handle -> lockKind(handle, worker, claim, kind, Locking.SUSPECTS)
                        .map(candidates -> {
                            Admission decided = candidates.decide(rule);
                            Admission applied = candidates.apply(decided);
                            if (applied.chosen().size() < decided.chosen().size()) {
                                missed.set(true);
                                handle.rollback();
                            }
                            return applied;
                        }));
        return missed.get()
                ? connection.transaction(handle -> lockKind(handle, worker, claim, kind, Locking.ALL)
                        .map(candidates -> candidates.apply(candidates.decide(rule))))
                : result;
    }

    public Admission decide(AdmissionRule rule) {
        return rule.apply(new KindState(kind.now(), kind.limits(), kind.onTrial(), running()), this);
    }

    /** Returns the decision without the chosen tasks that are locked or have changed. */
    public Admission apply(Admission decision) {
        if (!decision.windows().isEmpty()) {
            RateTable.write(handle, Collections.min(kind.names()), decision.windows());
        }
        return decision.action() == Admission.Action.NONE || decision.chosen().isEmpty()
                ? decision
                : decision.withChosen(take(decision.chosen(), decision.action() == Admission.Action.CLAIM_ALONE));
    }

    public static Optional<PostgresCandidates> lockKind(
            Handle handle, long worker, long claim, String kind, Locking locking) {
        return handle.createQuery(LOCK_KIND)
                .bind("worker", worker)
                .bind("kind", kind)
                .mapTo(Kind.class)
                .findOne()
                .map(found -> new PostgresCandidates(handle, worker, claim, found, locking));
    }

    private Map<Long, Integer> running() {
        return query(
                        "SELECT flow, count(*) FROM cordon.running WHERE flow IS NOT NULL AND kind = ANY (:names::text[]) GROUP BY flow")
                .map((row, context) -> Map.entry(row.getLong(1), row.getInt(2)))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<Candidate> outsideBacklog(List<String> queues) {
        List<Candidate> waiting = query(OUTSIDE_BACKLOG)
                .bindArray("queues", String.class, queues)
                .map(this::candidate)
                .list();
        List<Long> toLock = waiting.stream()
                .filter(this::locks)
                .map(task -> task.claim().id())
                .toList();
        if (toLock.isEmpty()) {
            return waiting;
        }
        Set<Long> locked = handle.createQuery(LOCK_WAITING)
                .bindArray("ids", Long.class, toLock)
                .mapTo(Long.class)
                .set();
        return waiting.stream()
                .filter(task -> !locks(task) || locked.contains(task.claim().id()))
                .toList();
    }

    private boolean locks(Candidate task) {
        return locking == Locking.ALL || (locking == Locking.SUSPECTS && task.lane() == Lane.ALONE);
    }

    @Override
    public List<Candidate> heads(String queue, long afterFlow, int limit) {
        List<Candidate> heads = query(HEADS)
                .bind("queue", queue)
                .bind("after", afterFlow)
                .bind("limit", limit)
                .map(this::candidate)
                .list();
        return locking == Locking.ALL ? lockHeads(queue, heads) : heads;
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
        Map<Long, Candidate> firsts = backlog(queue, open, 1).stream().collect(toMap(Candidate::flow, task -> task));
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
    public List<Candidate> backlog(String queue, List<Long> flows, int each) {
        return query(locking == Locking.ALL ? LOCK_BACKLOG : READ_BACKLOG)
                .bind("queue", queue)
                .bindArray("flows", Long.class, flows)
                .bind("each", each)
                .map(this::candidate)
                .list();
    }

    @Override
    public Map<Long, RateWindow> windows(Collection<Long> flows) {
        return RateTable.read(handle, Collections.min(kind.names()), flows);
    }

    private List<Candidate> take(List<Candidate> chosen, boolean alone) {
        Set<Long> taken = query(TAKE)
                .bind("worker", worker)
                .bind("claim", claim)
                .bind("alone", alone)
                .bindArray(
                        "ids", Long.class, column(chosen, task -> task.claim().id()))
                .bindArray("flows", Long.class, column(chosen, Candidate::flow))
                .bindArray(
                        "sizes",
                        Integer.class,
                        column(chosen, task -> task.claim().payloadBytes()))
                .bindArray(
                        "queues",
                        String.class,
                        column(chosen, task -> task.claim().queue()))
                .bindArray("lanes", String.class, column(chosen, task -> SqlValues.word(task.lane())))
                .map((row, context) -> Set.copyOf(SqlValues.list(row, "ids", Long[].class)))
                .one();
        return chosen.stream().filter(task -> taken.contains(task.claim().id())).toList();
    }

    private static <T> List<T> column(List<Candidate> tasks, Function<Candidate, T> value) {
        return tasks.stream().map(value).toList();
    }

    private Query query(String sql) {
        return handle.createQuery(sql)
                .bind("kind", kind.name())
                .bind("order", SqlValues.word(kind.limits().order()))
                .bindArray("names", String.class, kind.names());
    }

    /** Reads by position, since a claim reads thousands. */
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
