package dev.cordon.postgres.query;

import dev.cordon.HeldKey;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.RecentDeath;
import dev.cordon.WorkerNotice;
import dev.cordon.Workload;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.postgres.jdbc.SessionSettings;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.postgres.query.TaskCountQuery.Count;
import dev.cordon.postgres.query.TaskCountQuery.Group;
import dev.cordon.postgres.task.KindTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Reads an overview from one snapshot, so that a task which changes state is seen once. It locks no row.
 *
 * <p>The snapshot is taken just after the transaction's {@code now()}, and may have later times. So an age is computed
 * as {@code greatest(now(), time) - time}, which is never negative, and is null if the time is.
 */
final class OverviewQuery {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /**
     * Reads the facts of each queue and kind other than its counts. It reads only the newest row of each from
     * success_by_time.
     */
    private static final String WORKLOADS = """
            WITH RECURSIVE last_success AS (
                (SELECT queue, kind, at FROM cordon.success ORDER BY queue DESC, kind DESC, at DESC LIMIT 1)
                UNION ALL
                SELECT next.* FROM last_success l, LATERAL (
                    SELECT queue, kind, at FROM cordon.success WHERE (queue, kind) < (l.queue, l.kind)
                    ORDER BY queue DESC, kind DESC, at DESC LIMIT 1) next
            ), live AS MATERIALIZED (
                SELECT id, queues, kinds, stuck_runs FROM cordon.live_worker
            ), due_schedule AS NOT MATERIALIZED (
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
            SELECT queue, kind, sum(schedules) AS due_schedules_count, now() AS taken_at,
                   extract(epoch FROM greatest(now(), max(succeeded_at)) - max(succeeded_at)) AS since_last_success,
                   extract(epoch FROM greatest(now(), min(claimed_at)) - min(claimed_at)) AS longest_run,
                   extract(epoch FROM now() - min(late_since)) AS due_schedules_late_by,
                   (SELECT name FROM due_schedule s WHERE s.kind = f.kind AND s.queue = f.queue
                    ORDER BY s.due_at, s.name LIMIT 1) AS due_schedules_latest,
                   EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = f.queue)
                       OR EXISTS (SELECT FROM cordon.pause WHERE what = 'kind' AND name = ANY (
                           f.kind || (SELECT names COLLATE "C" FROM cordon.kind k WHERE k.name = f.kind))) AS paused,
                   (SELECT count(*) FROM live WHERE f.queue = ANY (queues) AND f.kind = ANY (kinds)) AS workers
            FROM fact f GROUP BY queue, kind
            """;

    /** The log of deaths is walked from its end. */
    private static final String FLEET = """
            WITH latest AS (SELECT era, noticed_at FROM cordon.death ORDER BY id DESC LIMIT 10000),
                 live AS (SELECT stuck_runs FROM cordon.live_worker)
            SELECT now() AS taken_at,
                   (SELECT count(DISTINCT era) FROM latest WHERE noticed_at > now() - :window::interval) AS recent_deaths,
                   (SELECT extract(epoch FROM greatest(now(), max(noticed_at)) - max(noticed_at)) FROM latest) AS since_last_death,
                   (SELECT count(*) FROM live) AS live_workers,
                   (SELECT count(*) FROM cordon.worker WHERE death_id IS NULL AND heartbeat_at + lease <= now()) AS silent_workers,
                   (SELECT coalesce(sum(stuck_runs), 0) FROM live) AS stuck_runs,
                   ARRAY(SELECT name FROM cordon.schedule WHERE while_open AND NOT removed AND NOT cordon.is_leased(name)
                         ORDER BY name LIMIT :listed) AS orphaned_schedules
            """;

    private static final String LATEST_DEATHS = """
            SELECT extract(epoch FROM greatest(now(), max(noticed_at)) - max(noticed_at)) AS age, max(culprit) AS culprit
            FROM (SELECT era, noticed_at, culprit FROM cordon.death ORDER BY id DESC LIMIT 10000) latest
            WHERE noticed_at > now() - :window::interval GROUP BY era ORDER BY age LIMIT :listed
            """;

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
            "statement_timeout", SqlValues.millis(TIMEOUT),
            "idle_in_transaction_session_timeout", SqlValues.millis(TIMEOUT));

    private OverviewQuery() {}

    private record Activity(
            String queue,
            String kind,
            Instant takenAt,
            Optional<Duration> sinceLastSuccess,
            Optional<Duration> longestRun,
            Optional<Workload.DueSchedules> dueSchedules,
            boolean paused,
            int workers) {}

    static Overview read(Handle connection) {
        return connection.inTransaction(handle -> {
            handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            SessionSettings.apply(handle, SETTINGS, true);
            List<KindTable.Row> kinds = KindTable.all(handle);
            BlockedFlowQuery blockedFlows = new BlockedFlowQuery(handle, kinds);
            List<Workload> workloads = workloads(handle, blockedFlows);
            List<KindStatus> notOpen = kinds.stream()
                    .map(KindTable.Row::status)
                    .filter(kind -> kind.state() != KindStatus.State.OPEN)
                    .toList();
            Optional<Overview.Snapshot> snapshot =
                    handle.createQuery(SNAPSHOT).mapTo(Overview.Snapshot.class).findOne();
            List<WorkerNotice> notices = WorkerQuery.read(handle).stream()
                    .filter(worker -> !worker.silent())
                    .flatMap(worker -> worker.notices().stream())
                    .toList();
            List<RecentDeath> latestDeaths = handle.createQuery(LATEST_DEATHS)
                    .bind("listed", Overview.LISTED_KEYS)
                    .bind("window", Overview.DEATH_WINDOW)
                    .mapTo(RecentDeath.class)
                    .list();
            List<HeldKey> heldKeys = blockedFlows.heldKeys();
            return handle.createQuery(FLEET)
                    .bind("listed", Overview.LISTED_KEYS)
                    .bind("window", Overview.DEATH_WINDOW)
                    .map(RecordMapper.of(Overview.class)
                            .with("latestDeaths", (row, context) -> latestDeaths)
                            .with("workerNotices", (row, context) -> notices)
                            .with("workloads", (row, context) -> workloads)
                            .with("troubledKinds", (row, context) -> notOpen)
                            .with("blockedKeys", (row, context) -> blockedFlows.blockedKeys())
                            .with("heldKeys", (row, context) -> heldKeys)
                            .with("oldestSnapshot", (row, context) -> snapshot))
                    .one();
        });
    }

    private static List<Workload> workloads(Handle handle, BlockedFlowQuery blockedFlows) {
        Map<Group, Count> counts = TaskCountQuery.count(handle);
        List<Group> groups = List.copyOf(counts.keySet());
        return handle.createQuery(WORKLOADS)
                .bindArray(
                        "queues",
                        String.class,
                        groups.stream().map(Group::queue).toList())
                .bindArray(
                        "kinds", String.class, groups.stream().map(Group::kind).toList())
                .mapTo(Activity.class)
                .map(activity -> workload(activity, counts, blockedFlows))
                .list();
    }

    private static Workload workload(Activity activity, Map<Group, Count> counts, BlockedFlowQuery blockedFlows) {
        Function<String, Count> count =
                state -> counts.getOrDefault(new Group(activity.queue(), activity.kind(), state), Count.NONE);
        Optional<Instant> dueSince = count.apply("ready").dueSince();
        BlockedFlowQuery.Found blocked = blockedFlows.find(activity.queue(), activity.kind(), dueSince);
        Function<Instant, Duration> age = since ->
                since.isAfter(activity.takenAt()) ? Duration.ZERO : Duration.between(since, activity.takenAt());
        return new Workload(
                activity.queue(),
                activity.kind(),
                count.apply("ready").tally(),
                count.apply("delayed").tally(),
                count.apply("running").tally(),
                count.apply("quarantined").tally(),
                count.apply("failed").tally(),
                count.apply("history").tally(),
                dueSince.map(age),
                blocked.runnableSince().map(age),
                activity.sinceLastSuccess(),
                activity.longestRun(),
                activity.dueSchedules(),
                blocked.blockedKeys(),
                activity.paused(),
                activity.workers());
    }
}
