package dev.cordon.postgres.task;

import dev.cordon.KindStatus;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.KindSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Reads and writes the table of kinds. A transaction that locks several rows does so in the order of their names' bytes. */
public final class KindTable {
    private static final String READ = """
            SELECT name, names, queue, max_payload_bytes, held_until, now(),
                   quarantine_after_failures, extract(epoch FROM failure_cool_down) AS failure_cool_down,
                   quarantine_after_interruptions, extract(epoch FROM interruption_cool_down) AS interruption_cool_down,
                   give_up_after_quarantines, max_running, max_running_per_key, key_order AS "order",
                   rate_starts AS rate_limit_starts, extract(epoch FROM rate_period) AS rate_limit_period,
                   key_rate_starts AS rate_limit_per_key_starts, extract(epoch FROM key_rate_period) AS rate_limit_per_key_period,
                   deaths, fresh_deaths, holds, on_trial, last_era AS last_epoch,
                   extract(epoch FROM retained_for) AS max_age, retained_count AS max_count, retained_bytes AS max_bytes,
                   clean_up_kind AS clean_up, handling::text, disagreements,
                   extract(epoch FROM greatest(held_until, now()) - now()) AS held_for
            FROM cordon.kind WHERE :all OR name = ANY (:names::text[]) ORDER BY name
            """;

    private static final String STORE = """
            INSERT INTO cordon.kind (
                name, names, queue, max_payload_bytes, retained_for, retained_count, retained_bytes,
                quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down,
                give_up_after_quarantines, max_running, max_running_per_key, key_order,
                rate_starts, rate_period, key_rate_starts, key_rate_period, clean_up_kind, clean_up_queue, handling, disagreements)
            VALUES (
                :name, :names, :queue, :maxPayloadBytes, :retention.maxAge, :retention.maxCount, :retention.maxBytes,
                :quarantineAfterFailures, :failureCoolDown, :quarantineAfterInterruptions, :interruptionCoolDown,
                :giveUpAfterQuarantines, :limits.maxRunning, :limits.maxRunningPerKey, :limits.order,
                :rateStarts, :ratePeriod, :keyRateStarts, :keyRatePeriod, :cleanUpKind, :cleanUpQueue, :handlingJson::jsonb, :disagreementWords)
            ON CONFLICT (name) DO UPDATE
            SET names = excluded.names, queue = excluded.queue, max_payload_bytes = excluded.max_payload_bytes,
                retained_for = excluded.retained_for, retained_count = excluded.retained_count, retained_bytes = excluded.retained_bytes,
                quarantine_after_failures = excluded.quarantine_after_failures, failure_cool_down = excluded.failure_cool_down,
                quarantine_after_interruptions = excluded.quarantine_after_interruptions,
                interruption_cool_down = excluded.interruption_cool_down, give_up_after_quarantines = excluded.give_up_after_quarantines,
                max_running = excluded.max_running, max_running_per_key = excluded.max_running_per_key, key_order = excluded.key_order,
                rate_starts = excluded.rate_starts, rate_period = excluded.rate_period,
                key_rate_starts = excluded.key_rate_starts, key_rate_period = excluded.key_rate_period,
                clean_up_kind = excluded.clean_up_kind, clean_up_queue = excluded.clean_up_queue,
                handling = excluded.handling, disagreements = excluded.disagreements
            """;

    private static final String UPDATE_COUNTERS = """
            UPDATE cordon.kind
            SET deaths = :deaths, fresh_deaths = :freshDeaths, holds = :holds, on_trial = :onTrial,
                last_era = :lastEpoch, held_until = nullif(now() + :heldFor::interval, now())
            WHERE name = :name
            """;

    /** A kind's row, and the time at which it was read. */
    public record Row(
            String name,
            List<String> names,
            String queue,
            int maxPayloadBytes,
            PoisonPolicy poison,
            Limits limits,
            KindCounters counters,
            Optional<Instant> heldUntil,
            Retention retention,
            Optional<String> cleanUp,
            Optional<String> handling,
            List<String> disagreements,
            Instant now) {
        public KindStatus status() {
            return new KindStatus(
                    name,
                    queue,
                    maxPayloadBytes,
                    poison,
                    limits,
                    counters.state(),
                    counters.deaths(),
                    heldUntil,
                    names.stream().filter(other -> !other.equals(name)).toList(),
                    retention,
                    cleanUp,
                    handling.map(json -> SettingsJson.read(json, KindStatus.Handling.class)),
                    Stream.of(KindStatus.Setting.values())
                            .filter(setting -> disagreements.contains(SqlValues.word(setting)))
                            .toList());
        }
    }

    private KindTable() {}

    public static List<Row> all(Handle handle) {
        return read(handle, true, List.of());
    }

    public static Map<String, DeathEvidence.Kind> lock(Handle handle, Collection<String> names) {
        List<String> locked = handle.createQuery(
                        "SELECT name FROM cordon.kind WHERE name = ANY (:names::text[]) ORDER BY name FOR UPDATE")
                .bindArray("names", String.class, names)
                .mapTo(String.class)
                .list();
        return read(handle, false, locked).stream()
                .collect(Collectors.toMap(Row::name, kind -> new DeathEvidence.Kind(kind.poison(), kind.counters())));
    }

    public static void store(Handle handle, List<KindSettings> kinds) {
        try (PreparedBatch batch = handle.prepareBatch(STORE)) {
            kinds.stream().sorted(Comparator.comparing(KindSettings::name)).forEach(kind -> {
                bindRate(batch, "rate", kind.limits().rateLimit());
                bindRate(batch, "keyRate", kind.limits().rateLimitPerKey());
                batch.bind(
                                "cleanUpKind",
                                kind.cleanUp().map(KindSettings.CleanUp::kind).orElse(null))
                        .bind(
                                "cleanUpQueue",
                                kind.cleanUp().map(KindSettings.CleanUp::queue).orElse(null));
                batch.bind("handlingJson", SettingsJson.write(kind.handling()))
                        .bindArray(
                                "disagreementWords",
                                String.class,
                                kind.disagreements().stream()
                                        .map(SqlValues::word)
                                        .toList());
                batch.bindMethods(kind).bindMethods(kind.poison()).add();
            });
            batch.execute();
        }
    }

    public static void update(Handle handle, String name, KindCounters counters) {
        handle.createUpdate(UPDATE_COUNTERS)
                .bind("name", name)
                .bindMethods(counters)
                .execute();
    }

    private static List<Row> read(Handle handle, boolean all, List<String> names) {
        return handle.createQuery(READ)
                .bind("all", all)
                .bindArray("names", String.class, names)
                .mapTo(Row.class)
                .list();
    }

    private static void bindRate(PreparedBatch batch, String prefix, Optional<Limits.Rate> rate) {
        batch.bindByType(prefix + "Starts", rate.map(Limits.Rate::starts).orElse(null), Integer.class)
                .bindByType(prefix + "Period", rate.map(Limits.Rate::period).orElse(null), Duration.class);
    }
}
