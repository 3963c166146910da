package dev.cordon.postgres.query;

import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.Workload;
import dev.cordon.postgres.jdbc.SessionSettings;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.query.TaskCountQuery.Count;
import dev.cordon.postgres.query.TaskCountQuery.Group;
import dev.cordon.postgres.task.KindTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Reads an overview from one snapshot, so that a task which moves is seen once. It locks no row. */
final class OverviewQuery {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private static final String LIVE =
            "(SELECT id, queues, kinds, stuck_runs FROM cordon.worker WHERE death_id IS NULL AND heartbeat_at + lease > now())";

    /** What is known of each queue and kind besides its counts. It skips through success_by_time from the newest row of each. */
    private static final String WORKLOADS = """
            WITH RECURSIVE last_success AS (
                (SELECT queue, kind, at FROM cordon.success ORDER BY queue DESC, kind DESC, at DESC LIMIT 1)
                UNION ALL
                SELECT next.* FROM last_success l, LATERAL (
                    SELECT queue, kind, at FROM cordon.success WHERE (queue, kind) < (l.queue, l.kind)
                    ORDER BY queue DESC, kind DESC, at DESC LIMIT 1) next
            ), live AS MATERIALIZED %s, due_schedule AS NOT MATERIALIZED (
                SELECT name, queue, kind, due_at FROM cordon.schedule
                WHERE due_at <= now() AND (NOT while_open OR NOT EXISTS (TABLE live) OR cordon.is_leased(name))
            ), fact (queue, kind, succeeded_at, claimed_at, schedules, late_since) AS (
                SELECT *, NULL::timestamptz, NULL::timestamptz, NULL::bigint, NULL::timestamptz
                FROM unnest(:queues::text[], :kinds::text[])
                UNION ALL
                SELECT queue, kind, at, NULL, NULL, NULL FROM last_success
                UNION ALL
                SELECT queue, kind, NULL, claimed_at, NULL, NULL
                FROM (SELECT queue, kind, claimed_at, worker_id FROM cordon.running ORDER BY task_id) r
                WHERE worker_id = ANY (ARRAY(SELECT id FROM live WHERE stuck_runs = 0))
                UNION ALL
                SELECT queue, kind, NULL, NULL, count(*), min(due_at) FROM due_schedule GROUP BY kind, queue
            )
            SELECT queue, kind, sum(schedules) AS schedules, now() AS taken_at,
                   extract(epoch FROM now() - max(succeeded_at)) AS since_success,
                   extract(epoch FROM now() - min(claimed_at)) AS longest_run,
                   extract(epoch FROM now() - min(late_since)) AS late_by,
                   (SELECT name FROM due_schedule s WHERE s.kind = f.kind AND s.queue = f.queue
                    ORDER BY s.due_at LIMIT 1) AS latest,
                   EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = f.queue)
                       OR EXISTS (SELECT FROM cordon.pause WHERE what = 'kind' AND name = ANY (
                           f.kind || (SELECT names COLLATE "C" FROM cordon.kind k WHERE k.name = f.kind))) AS paused,
                   (SELECT count(*) FROM live WHERE f.queue = ANY (queues) AND f.kind = ANY (kinds)) AS workers
            FROM fact f GROUP BY queue, kind
            """.formatted(LIVE);

    /** The log of deaths is walked from its end. */
    private static final String FLEET = """
            WITH latest AS (SELECT era, noticed_at FROM cordon.death ORDER BY id DESC LIMIT 10000), live AS %s
            SELECT now() AS taken_at,
                   (SELECT count(DISTINCT era) FROM latest WHERE noticed_at > now() - :window::interval) AS recent_deaths,
                   (SELECT extract(epoch FROM now() - max(noticed_at)) FROM latest) AS since_death,
                   (SELECT count(*) FROM live) AS live,
                   (SELECT count(*) FROM cordon.worker WHERE death_id IS NULL AND heartbeat_at + lease <= now()) AS silent,
                   (SELECT coalesce(sum(stuck_runs), 0) FROM live) AS stuck_runs,
                   ARRAY(SELECT name FROM cordon.schedule WHERE while_open AND NOT removed AND NOT cordon.is_leased(name)
                         ORDER BY name LIMIT :listed) AS orphans
            """.formatted(LIVE);

    /** The server shows when another role's transaction began only to members of pg_read_all_stats. */
    private static final String SNAPSHOT = """
            SELECT extract(epoch FROM now() - since) AS age, holder FROM (
                SELECT xact_start AS since, 'pid ' || pid AS holder FROM pg_stat_activity
                WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
                  AND (backend_xmin IS NOT NULL OR backend_xid IS NOT NULL)
                  AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
                UNION ALL
                SELECT prepared, 'prepared as ' || gid FROM pg_prepared_xacts WHERE database = current_database()
            ) open WHERE since <= now() ORDER BY since LIMIT 1
            """;

    /** Each statement is written for its indexes, as a worker's are. See {@link SessionSettings}. */
    private static final Map<String, String> SETTINGS = Map.of(
            "enable_seqscan", "off",
            "enable_bitmapscan", "off",
            "enable_sort", "off",
            "jit", "off",
            "max_parallel_workers_per_gather", "0",
            "statement_timeout", Sql.millis(TIMEOUT),
            "idle_in_transaction_session_timeout", Sql.millis(TIMEOUT));

    private OverviewQuery() {}

    static Overview read(Handle connection) {
        return connection.inTransaction(handle -> {
            handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            SessionSettings.apply(handle, SETTINGS, true);
            BlockedFlowQuery blockedFlows = new BlockedFlowQuery(handle);
            List<Workload> workloads = workloads(handle, blockedFlows);
            List<KindStatus> troubled = KindTable.list(handle).stream()
                    .filter(kind -> kind.state() != KindStatus.State.OPEN)
                    .toList();
            Optional<Overview.Snapshot> snapshot = handle.createQuery(SNAPSHOT)
                    .map((row, context) -> new Overview.Snapshot(Sql.seconds(row, "age"), row.getString("holder")))
                    .findOne();
            return handle.createQuery(FLEET)
                    .bind("listed", Overview.LISTED_KEYS)
                    .bind("window", Overview.DEATH_WINDOW)
                    .map((row, context) -> new Overview(
                            Sql.instant(row, "taken_at"),
                            row.getInt("recent_deaths"),
                            age(row, "since_death"),
                            row.getInt("live"),
                            row.getInt("silent"),
                            row.getInt("stuck_runs"),
                            workloads,
                            troubled,
                            blockedFlows.blockedKeys(),
                            Sql.list(row, "orphans", String[].class),
                            snapshot))
                    .one();
        });
    }

    private static List<Workload> workloads(Handle handle, BlockedFlowQuery blockedFlows) {
        Map<Group, Count> census = TaskCountQuery.count(handle);
        List<Group> groups = List.copyOf(census.keySet());
        return handle.createQuery(WORKLOADS)
                .bindArray(
                        "queues",
                        String.class,
                        groups.stream().map(Group::queue).toList())
                .bindArray(
                        "kinds", String.class, groups.stream().map(Group::kind).toList())
                .map((row, context) -> workload(row, census, blockedFlows))
                .list();
    }

    private static Workload workload(ResultSet row, Map<Group, Count> census, BlockedFlowQuery blockedFlows)
            throws SQLException {
        String queue = row.getString("queue");
        String kind = row.getString("kind");
        Function<String, Count> count = state -> census.getOrDefault(new Group(queue, kind, state), Count.NONE);
        Function<String, Tally> tally = count.andThen(Count::tally);
        Instant now = Sql.instant(row, "taken_at");
        Optional<Workload.DueSchedules> schedules = row.getString("latest") == null
                ? Optional.empty()
                : Optional.of(new Workload.DueSchedules(
                        row.getLong("schedules"), row.getString("latest"), Sql.seconds(row, "late_by")));
        Optional<Instant> dueSince = count.apply("ready").dueSince();
        BlockedFlowQuery.Found held = blockedFlows.find(queue, kind, dueSince);
        Function<Instant, Duration> untilNow = since -> notNegative(Duration.between(since, now));
        return new Workload(
                queue,
                kind,
                tally.apply("ready"),
                tally.apply("delayed"),
                tally.apply("running"),
                tally.apply("quarantined"),
                tally.apply("failed"),
                tally.apply("history"),
                dueSince.map(untilNow),
                held.runnableSince().map(untilNow),
                age(row, "since_success"),
                age(row, "longest_run"),
                schedules,
                held.blockedKeys(),
                row.getBoolean("paused"),
                row.getInt("workers"));
    }

    private static Optional<Duration> age(ResultSet row, String column) throws SQLException {
        return Sql.optionalSeconds(row, column).map(OverviewQuery::notNegative);
    }

    /** The snapshot is taken a moment after the transaction's own time, and so may show something later than that. */
    private static Duration notNegative(Duration age) {
        return age.isNegative() ? Duration.ZERO : age;
    }
}
