package dev.cordon.postgres.claim;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.RecordArray;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Calls the SQL function {@code claim}, whose comments explain the values here. */
final class ClaimCall {
    /** Few enough that reading them before the commit cannot exhaust a heap. */
    private static final int PAYLOAD_BYTES_WITH_CLAIM = 512 * 1024;

    /** The server sends the result before it commits, so it must give up on a worker that has frozen and reads nothing. */
    private static final String CLAIM = """
            SELECT alive IS FALSE AS dead, succeeded, snapshot::text, conditions_hash, conditions, arrivals, outcomes, ids, numbers, tasks, kinds, payloads, traces, heads,
                   set_config('tcp_user_timeout', current_setting('idle_in_transaction_session_timeout'), true)
            FROM cordon.claim(
                :worker, :number, :succeededIds::bigint[], :succeededClaims::bigint[], :seen::text::pg_snapshot, :arrivalLimit, :insist,
                :demands::text::cordon.claim_demand[], :groups::text::cordon.claim_group[], :cursors::text::cordon.claim_cursor[],
                :plainKinds::text[], :payloadLimit, :startWithin::bigint * interval '1 microsecond', :conditionsHash)
            """;

    private final WorkerConnection connection;
    private final DirectQuery query;

    /** What is left of one queue's demand. */
    record Room(String queue, int slots, int tasks, long bytes, boolean first) {}

    /** One cursor, as it was when the call was planned. */
    record Read(Cursor cursor, Cursor.Position from, int lastRank, int depth, boolean quick) {}

    record Group(Backlog backlog, int most, long countedFrom, List<Read> reads) {}

    record Arguments(
            long worker,
            long number,
            List<RunId> successes,
            String seen,
            int arrivalLimit,
            long conditionsHash,
            boolean insist,
            boolean withPayloads,
            List<Room> rooms,
            List<Group> groups,
            Set<String> plainKinds) {}

    /** @param source null for a task from outside the backlog */
    record Taken(Claim claim, @Nullable Cursor source) {}

    record Outcome(
            Group group,
            boolean more,
            List<Taken> tasks,
            int slots,
            int room,
            long countedFrom,
            Optional<Duration> opensIn) {}

    /** @param position null if the cursor has no more tasks */
    record Head(Read read, Cursor.@Nullable Position position) {}

    /** @param outcomes null if the call was outdated */
    record Reply(
            boolean dead,
            int succeeded,
            String snapshot,
            @Nullable ClaimConditions conditions,
            @Nullable List<String[]> arrivals,
            @Nullable List<Outcome> outcomes,
            List<Head> heads,
            Map<Long, LoadedTask> loaded) {}

    /** A row of the result {@code tasks}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Started(Long[] row, String kind) {
        long id() {
            return row[0];
        }

        Claim claim(long number, String queue) {
            int payloadBytes = row[2].intValue();
            int attempts = row[3].intValue();
            int interruptions = row[4].intValue();
            return new Claim(id(), number, queue, kind, payloadBytes, attempts, interruptions);
        }

        long flow() {
            return row[1] == null ? Flows.NO_KEY : row[1];
        }

        long salt() {
            return row[5];
        }

        boolean hasSteps() {
            return row[7] != null && row[7] > 0;
        }

        @Nullable
        Duration expiresIn() {
            return row[8] == null ? null : Duration.of(row[8], ChronoUnit.MICROS);
        }

        @Nullable
        Instant fireTime() {
            return row[6] == null ? null : Instant.EPOCH.plus(row[6], ChronoUnit.MICROS);
        }
    }

    ClaimCall(WorkerConnection connection, SchemaName schema) {
        this.connection = connection;
        this.query = new DirectQuery(schema, CLAIM);
    }

    Reply send(Arguments call) {
        List<Read> reads = new ArrayList<>();
        call.groups.forEach(group -> reads.addAll(group.reads));
        Map<String, Object> values = bind(call, reads);
        return connection.call(handle -> query.run(handle, values, row -> {
            row.next();
            List<String[]> conditions = SqlValues.rows(row, "conditions", String[].class);
            Map<Long, LoadedTask> loaded = new HashMap<>();
            return new Reply(
                    row.getBoolean("dead"),
                    row.getInt("succeeded"),
                    row.getString("snapshot"),
                    conditions.isEmpty() ? null : ClaimConditions.parse(row.getLong("conditions_hash"), conditions),
                    row.getArray("arrivals") == null ? null : SqlValues.rows(row, "arrivals", String[].class),
                    row.getArray("outcomes") == null ? null : outcomes(row, call, reads, loaded),
                    heads(row, reads),
                    loaded);
        }));
    }

    private static Map<String, Object> bind(Arguments call, List<Read> reads) {
        RecordArray demands = new RecordArray();
        Map<String, Integer> demandNumbers = new HashMap<>();
        for (Room room : call.rooms) {
            demands.add(room.queue, room.slots, room.tasks, room.bytes, room.first);
            demandNumbers.put(room.queue, demandNumbers.size() + 1);
        }
        RecordArray groups = new RecordArray();
        for (Group group : call.groups) {
            Backlog backlog = group.backlog;
            groups.add(
                    demandNumbers.get(backlog.queue()),
                    backlog.isPlain() ? null : backlog.kind(),
                    group.most,
                    group.reads.size(),
                    group.countedFrom);
        }
        RecordArray cursors = new RecordArray();
        for (int i = 0; i < reads.size(); i++) {
            Read read = reads.get(i);
            Cursor.Position from = read.from;
            cursors.add(
                    read.cursor.digest,
                    read.cursor.flow,
                    from.rank(),
                    from.xid(),
                    from.id(),
                    read.lastRank,
                    read.depth,
                    read.quick,
                    0,
                    i + 1);
        }
        Map<String, Object> values = new HashMap<>();
        values.put("worker", call.worker);
        values.put("number", call.number);
        values.put(
                "succeededIds", call.successes.stream().mapToLong(RunId::task).toArray());
        values.put(
                "succeededClaims",
                call.successes.stream().mapToLong(RunId::claim).toArray());
        values.put("seen", call.seen);
        values.put("arrivalLimit", call.arrivalLimit);
        values.put("insist", call.insist);
        values.put("demands", demands.toString());
        values.put("groups", groups.toString());
        values.put("cursors", cursors.toString());
        values.put("plainKinds", call.plainKinds.toArray(String[]::new));
        values.put("payloadLimit", call.withPayloads ? PAYLOAD_BYTES_WITH_CLAIM : -1);
        values.put("startWithin", TimeUnit.MICROSECONDS.convert(Demand.START_WITHIN));
        values.put("conditionsHash", call.conditionsHash);
        return values;
    }

    /** The chosen tasks are listed in order, and those that were started in any order. Their payloads go into {@code loaded}. */
    private static List<Outcome> outcomes(ResultSet row, Arguments call, List<Read> reads, Map<Long, LoadedTask> loaded)
            throws SQLException {
        List<Long[]> rows = SqlValues.rows(row, "tasks", Long[].class);
        List<String> kinds = SqlValues.rows(row, "kinds", String.class);
        List<byte[]> payloads = SqlValues.rows(row, "payloads", byte[].class);
        List<String> traces = SqlValues.rows(row, "traces", String.class);
        Map<Long, Started> started = new HashMap<>(rows.size() * 2);
        for (int i = 0; i < rows.size(); i++) {
            Started task = new Started(rows.get(i), kinds.get(i));
            started.put(task.id(), task);
            if (payloads.get(i) != null) {
                loaded.put(
                        task.id(),
                        new LoadedTask(
                                payloads.get(i),
                                task.salt(),
                                task.fireTime(),
                                traces.get(i),
                                task.flow(),
                                task.hasSteps(),
                                task.expiresIn()));
            }
        }
        Iterator<Long> ids = SqlValues.rows(row, "ids", Long.class).iterator();
        Iterator<Integer> numbers =
                SqlValues.rows(row, "numbers", Integer.class).iterator();
        List<Outcome> outcomes = new ArrayList<>();
        for (Long[] outcome : SqlValues.rows(row, "outcomes", Long[].class)) {
            Group group = call.groups.get(outcomes.size());
            List<Taken> taken = new ArrayList<>();
            long chosen = outcome[1];
            for (long i = 0; i < chosen; i++) {
                Started task = started.get(ids.next());
                int number = numbers.next();
                if (task != null) {
                    taken.add(new Taken(
                            task.claim(call.number, group.backlog.queue()),
                            number < 0 ? null : reads.get(number - 1).cursor));
                }
            }
            boolean more = outcome[0] > 0;
            int slots = outcome[2].intValue();
            int room = outcome[3].intValue();
            long countedFrom = outcome[4];
            Optional<Duration> opensIn =
                    Optional.ofNullable(outcome[5]).map(micros -> Duration.of(micros, ChronoUnit.MICROS));
            outcomes.add(new Outcome(group, more, taken, slots, room, countedFrom, opensIn));
        }
        return outcomes;
    }

    private static List<Head> heads(ResultSet row, List<Read> reads) throws SQLException {
        return SqlValues.rows(row, "heads", Long[].class).stream()
                .map(head -> new Head(
                        reads.get(head[0].intValue() - 1),
                        head[1] == null ? null : new Cursor.Position(head[1].intValue(), head[2], head[3])))
                .toList();
    }
}
