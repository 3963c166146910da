package dev.cordon.postgres.task;

import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.KindSettings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The table of kinds. Whoever locks several of its rows does so in the order of their names' bytes. */
public final class KindTable {
    public static final String SELECT = """
            SELECT name, names, queue, max_payload_bytes, max_running, max_running_per_key, rate_starts, key_rate_starts, key_order,
                   quarantine_after_failures, quarantine_after_interruptions, give_up_after_quarantines,
                   deaths, fresh_deaths, holds, on_trial, last_era, held_until,
                   extract(epoch FROM failure_cool_down) AS failure_seconds,
                   extract(epoch FROM interruption_cool_down) AS interruption_seconds,
                   extract(epoch FROM greatest(held_until, now()) - now()) AS held_for,
                   extract(epoch FROM rate_period) AS rate_seconds, extract(epoch FROM key_rate_period) AS key_rate_seconds
            FROM cordon.kind
            """;

    /** Completed by an array of names. It writes only to kinds that have deaths, which is almost never. */
    public static final String ACQUIT = """
            UPDATE cordon.kind SET deaths = 0, fresh_deaths = 0, holds = 0, on_trial = false, last_era = 0, held_until = NULL
            WHERE name = ANY (ARRAY(SELECT name FROM cordon.kind WHERE name = ANY (%s) AND deaths > 0 ORDER BY name FOR UPDATE))
            """;

    private KindTable() {}

    public static void store(Handle handle, List<KindSettings> kinds) {
        try (PreparedBatch batch = handle.prepareBatch("""
                INSERT INTO cordon.kind (name, names, queue, max_payload_bytes, retained_for, retained_count, retained_bytes,
                                         quarantine_after_failures, failure_cool_down, quarantine_after_interruptions,
                                         interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key,
                    rate_starts, rate_period, key_rate_starts, key_rate_period, key_order)
                VALUES (:name, :names, :queue, :cap, :age, :count, :bytes,
                        :failures, :failureCoolDown, :interruptions, :interruptionCoolDown, :quarantines, :maxRunning, :maxRunningPerKey,
                    :rateStarts, :ratePeriod, :keyRateStarts, :keyRatePeriod, :keyOrder)
                ON CONFLICT (name) DO UPDATE
                SET names = excluded.names,
                    queue = excluded.queue,
                    retained_for = excluded.retained_for,
                    retained_count = excluded.retained_count,
                    retained_bytes = excluded.retained_bytes,
                    max_payload_bytes = excluded.max_payload_bytes,
                    quarantine_after_failures = excluded.quarantine_after_failures,
                    failure_cool_down = excluded.failure_cool_down,
                    quarantine_after_interruptions = excluded.quarantine_after_interruptions,
                    interruption_cool_down = excluded.interruption_cool_down,
                    give_up_after_quarantines = excluded.give_up_after_quarantines,
                    max_running = excluded.max_running,
                    max_running_per_key = excluded.max_running_per_key,
                    rate_starts = excluded.rate_starts,
                    rate_period = excluded.rate_period,
                    key_rate_starts = excluded.key_rate_starts,
                    key_rate_period = excluded.key_rate_period,
                    key_order = excluded.key_order
                """)) {
            kinds.stream()
                    .sorted(Comparator.comparing(KindSettings::name))
                    .forEach(kind -> bind(batch, kind.limits())
                            .bind("name", kind.name())
                            .bind("queue", kind.queue())
                            .bindArray("names", String.class, kind.names())
                            .bind("cap", kind.maxPayloadBytes())
                            .bind("age", kind.retention().maxAge())
                            .bind("count", kind.retention().maxCount())
                            .bind("bytes", kind.retention().maxBytes())
                            .bind("failures", kind.poison().quarantineAfterFailures())
                            .bind("failureCoolDown", kind.poison().failureCoolDown())
                            .bind("interruptions", kind.poison().quarantineAfterInterruptions())
                            .bind("interruptionCoolDown", kind.poison().interruptionCoolDown())
                            .bind("quarantines", kind.poison().giveUpAfterQuarantines())
                            .add());
            batch.execute();
        }
    }

    public static Map<String, DeathEvidence.Kind> lock(Handle handle, Collection<String> names) {
        return handle.createQuery(SELECT + "WHERE name = ANY (:names::text[]) ORDER BY name FOR UPDATE")
                .bindArray("names", String.class, names)
                .map((row, context) ->
                        Map.entry(row.getString("name"), new DeathEvidence.Kind(poison(row), standing(row))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public static void update(Handle handle, String name, KindCounters counters) {
        handle.createUpdate("""
                        UPDATE cordon.kind
                        SET deaths = :deaths, fresh_deaths = :freshDeaths, holds = :holds, on_trial = :onTrial,
                            last_era = :lastEra, held_until = nullif(now() + :heldFor::interval, now())
                        WHERE name = :name
                        """)
                .bind("name", name)
                .bind("deaths", counters.deaths())
                .bind("freshDeaths", counters.freshDeaths())
                .bind("holds", counters.holds())
                .bind("lastEra", counters.lastEpoch())
                .bind("onTrial", counters.onTrial())
                .bind("heldFor", counters.heldFor())
                .execute();
    }

    public static List<KindStatus> list(Handle handle) {
        return handle.createQuery(SELECT + "ORDER BY name")
                .map((row, context) -> {
                    KindCounters counters = standing(row);
                    Optional<Instant> nextProbe = Sql.optionalInstant(row, "held_until");
                    return new KindStatus(
                            row.getString("name"),
                            row.getString("queue"),
                            row.getInt("max_payload_bytes"),
                            poison(row),
                            limits(row),
                            counters.state(),
                            counters.deaths(),
                            nextProbe);
                })
                .list();
    }

    /** From a row with the columns of {@link #SELECT}. */
    public static Limits limits(ResultSet row) throws SQLException {
        return new Limits(
                count(row, "max_running"),
                count(row, "max_running_per_key"),
                rate(row, "rate"),
                rate(row, "key_rate"),
                Sql.word(row, "key_order", KeyOrder.class));
    }

    private static OptionalInt count(ResultSet row, String column) throws SQLException {
        int count = row.getInt(column);
        return row.wasNull() ? OptionalInt.empty() : OptionalInt.of(count);
    }

    private static Optional<Limits.Rate> rate(ResultSet row, String prefix) throws SQLException {
        int starts = row.getInt(prefix + "_starts");
        return Sql.optionalSeconds(row, prefix + "_seconds").map(period -> new Limits.Rate(starts, period));
    }

    private static PreparedBatch bind(PreparedBatch batch, Limits limits) {
        return batch.bindByType("maxRunning", limits.maxRunning(), OptionalInt.class)
                .bindByType("maxRunningPerKey", limits.maxRunningPerKey(), OptionalInt.class)
                .bindByType(
                        "rateStarts",
                        limits.rateLimit().map(Limits.Rate::starts).orElse(null),
                        Integer.class)
                .bindByType(
                        "ratePeriod",
                        limits.rateLimit().map(Limits.Rate::period).orElse(null),
                        Duration.class)
                .bindByType(
                        "keyRateStarts",
                        limits.rateLimitPerKey().map(Limits.Rate::starts).orElse(null),
                        Integer.class)
                .bindByType(
                        "keyRatePeriod",
                        limits.rateLimitPerKey().map(Limits.Rate::period).orElse(null),
                        Duration.class)
                .bind("keyOrder", Sql.word(limits.order()));
    }

    private static PoisonPolicy poison(ResultSet row) throws SQLException {
        return new PoisonPolicy(
                row.getInt("quarantine_after_failures"),
                Sql.seconds(row, "failure_seconds"),
                row.getInt("quarantine_after_interruptions"),
                Sql.seconds(row, "interruption_seconds"),
                row.getInt("give_up_after_quarantines"));
    }

    private static KindCounters standing(ResultSet row) throws SQLException {
        return new KindCounters(
                row.getInt("deaths"),
                row.getInt("fresh_deaths"),
                row.getInt("holds"),
                row.getBoolean("on_trial"),
                Sql.seconds(row, "held_for"),
                row.getLong("last_era"));
    }
}
