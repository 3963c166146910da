package dev.cordon.postgres.claim;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Calls the SQL function {@code claim}, whose comments explain the values here. */
final class ClaimCall {
    /** Few enough that reading them before the commit cannot exhaust a heap. */
    private static final int PAYLOAD_BYTES_WITH_CLAIM = 512 * 1024;

    /** The server sends the result before it commits, so it must give up on a worker that has frozen and reads nothing. */
    private static final String CLAIM = """
            SELECT succeeded, snapshot::text, conditions_hash, conditions, arrivals, outcomes, heads, tasks, kinds, loaded, payloads, traces,
                   set_config('tcp_user_timeout', current_setting('idle_in_transaction_session_timeout'), true)
            FROM cordon.claim(
                :worker, :number, :succeededIds::bigint[], :succeededClaims::bigint[], :seen::text::pg_snapshot, :insist,
                ARRAY(SELECT ROW(d.*)::cordon.claim_demand
                      FROM unnest(:queues::text[], :slots::integer[], :rooms::integer[], :bytes::bigint[], :firsts::boolean[]) d),
                ARRAY(SELECT ROW(g.*)::cordon.claim_group
                      FROM unnest(:demands::integer[], :kinds::text[], :mosts::integer[], :cursorCounts::integer[], :countedFrom::bigint[]) g),
                ARRAY(SELECT ROW(digest, flow, rank, xid::text::xid8, id, last_rank, depth, quick, number)::cordon.claim_cursor
                      FROM unnest(:digests::bigint[], :flows::bigint[], :ranks::integer[], :xids::bigint[], :ids::bigint[],
                                  :lastRanks::integer[], :depths::integer[], :quick::boolean[])
                          WITH ORDINALITY AS c (digest, flow, rank, xid, id, last_rank, depth, quick, number)),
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
            long conditionsHash,
            boolean insist,
            boolean withPayloads,
            List<Room> rooms,
            List<Group> groups,
            Set<String> plainKinds) {}

    /** @param source null for a task from outside the backlog */
    record Taken(Claim claim, @Nullable Cursor source) {}

    record Outcome(Group group, boolean more, List<Taken> tasks, int slots, int room, long countedFrom, Optional<Duration> opensIn) {}

    /** @param position null if the cursor has no more tasks */
    record Head(Read read, Cursor.@Nullable Position position) {}

    /** @param outcomes null if the call was outdated */
    record Reply(
            int succeeded,
            String snapshot,
            @Nullable ClaimConditions conditions,
            @Nullable List<String[]> arrivals,
            @Nullable List<Outcome> outcomes,
            List<Head> heads,
            Map<Long, LoadedTask> loaded) {}

    ClaimCall(WorkerConnection connection, SchemaName schema) {
        this.connection = connection;
        this.query = new DirectQuery(schema, CLAIM);
    }

    Reply send(Arguments arguments) {
        List<Read> reads = new ArrayList<>();
        arguments.groups.forEach(group -> reads.addAll(group.reads));
        Map<String, Object> values = bind(arguments, reads);
        return connection.call(handle -> query.run(handle, values, row -> {
            row.next();
            return new Reply(
                    row.getInt("succeeded"),
                    row.getString("snapshot"),
                    row.getArray("conditions") == null
                            ? null
                            : ClaimConditions.parse(row.getLong("conditions_hash"), SqlValues.rows(row, "conditions", String[].class)),
                    row.getArray("arrivals") == null ? null : SqlValues.rows(row, "arrivals", String[].class),
                    row.getArray("outcomes") == null ? null : outcomes(row, arguments, reads),
                    heads(row, reads),
                    loaded(row));
        }));
    }

    private static Map<String, Object> bind(Arguments call, List<Read> reads) {
        Map<String, Object> values = new HashMap<>();
        values.put("worker", call.worker);
        values.put("number", call.number);
        values.put("succeededIds", longs(call.successes, RunId::task));
        values.put("succeededClaims", longs(call.successes, RunId::claim));
        values.put("seen", call.seen);
        values.put("insist", call.insist);
        values.put("conditionsHash", call.conditionsHash);
        values.put("plainKinds", call.plainKinds.toArray(String[]::new));
        values.put("payloadLimit", call.withPayloads ? PAYLOAD_BYTES_WITH_CLAIM : -1);
        values.put("startWithin", TimeUnit.MICROSECONDS.convert(ClaimStore.START_WITHIN));

        List<String> queues = call.rooms.stream().map(Room::queue).toList();
        values.put("queues", queues.toArray(String[]::new));
        values.put("slots", ints(call.rooms, Room::slots));
        values.put("rooms", ints(call.rooms, Room::tasks));
        values.put("bytes", longs(call.rooms, Room::bytes));
        values.put("firsts", booleans(call.rooms, Room::first));

        
        values.put("demands", ints(call.groups, group -> queues.indexOf(group.backlog.queue()) + 1));
        values.put(
                "kinds",
                call.groups.stream()
                        .map(group -> group.backlog.isPlain() ? null : group.backlog.kind())
                        .toArray(String[]::new));
        values.put("mosts", ints(call.groups, Group::most));
        values.put("cursorCounts", ints(call.groups, group -> group.reads.size()));
        values.put("countedFrom", longs(call.groups, Group::countedFrom));

        values.put("digests", longs(reads, read -> read.cursor.digest));
        values.put("flows", longs(reads, read -> read.cursor.flow));
        values.put("ranks", ints(reads, read -> read.from.rank()));
        values.put("xids", longs(reads, read -> read.from.xid()));
        values.put("ids", longs(reads, read -> read.from.id()));
        values.put("lastRanks", ints(reads, Read::lastRank));
        values.put("depths", ints(reads, Read::depth));
        values.put("quick", booleans(reads, Read::quick));
        return values;
    }

    private static List<Outcome> outcomes(ResultSet row, Arguments call, List<Read> reads) throws SQLException {
        Iterator<Long[]> tasks = SqlValues.rows(row, "tasks", Long[].class).iterator();
        Iterator<String> kinds = SqlValues.rows(row, "kinds", String.class).iterator();
        List<Outcome> outcomes = new ArrayList<>();
        for (Long[] outcome : SqlValues.rows(row, "outcomes", Long[].class)) {
            Group group = call.groups.get(outcomes.size());
            List<Taken> taken = new ArrayList<>();
            while (taken.size() < outcome[1]) {
                Long[] task = tasks.next();
                Claim claim = new Claim(
                        task[0], call.number, group.backlog.queue(), kinds.next(), task[3].intValue(), task[4].intValue(), task[5].intValue());
                taken.add(new Taken(claim, task[1] < 0 ? null : reads.get(task[1].intValue() - 1).cursor));
            }
            outcomes.add(new Outcome(
                    group,
                    outcome[0] > 0,
                    taken,
                    outcome[2].intValue(),
                    outcome[3].intValue(),
                    outcome[4],
                    Optional.ofNullable(outcome[5]).map(micros -> Duration.of(micros, ChronoUnit.MICROS))));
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

    private static Map<Long, LoadedTask> loaded(ResultSet row) throws SQLException {
        List<Long[]> tasks = SqlValues.rows(row, "loaded", Long[].class);
        List<byte[]> payloads = SqlValues.rows(row, "payloads", byte[].class);
        List<String> traces = SqlValues.rows(row, "traces", String.class);
        Map<Long, LoadedTask> loaded = new HashMap<>(tasks.size() * 2);
        for (int i = 0; i < tasks.size(); i++) {
            Long[] task = tasks.get(i);
            Instant fireTime = task[2] == null ? null : Instant.EPOCH.plus(task[2], ChronoUnit.MICROS);
            loaded.put(task[0], new LoadedTask(payloads.get(i), task[1], fireTime, traces.get(i)));
        }
        return loaded;
    }

    private static <T> long[] longs(List<T> rows, ToLongFunction<T> value) {
        long[] values = new long[rows.size()];
        Arrays.setAll(values, i -> value.applyAsLong(rows.get(i)));
        return values;
    }

    private static <T> int[] ints(List<T> rows, ToIntFunction<T> value) {
        int[] values = new int[rows.size()];
        Arrays.setAll(values, i -> value.applyAsInt(rows.get(i)));
        return values;
    }

    private static <T> boolean[] booleans(List<T> rows, Predicate<T> value) {
        boolean[] values = new boolean[rows.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value.test(rows.get(i));
        }
        return values;
    }
}
