package dev.cordon.postgres.jdbc;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The server settings under which a worker's statements run. */
public final class SessionSettings {
    private SessionSettings() {}

    /**
     * A queue's tables change between empty and huge faster than their statistics are updated, and a plan made for an
     * empty table scans all of a full one. Each statement is written for one index, and these settings force the
     * planner to use it.
     */
    public static Map<String, String> forWorker(Duration timeout) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("enable_seqscan", "off");
        settings.put("enable_bitmapscan", "off");
        settings.put("enable_hashjoin", "off");
        settings.put("enable_mergejoin", "off");
        settings.put("enable_material", "off");
        settings.put("enable_sort", "off");
        settings.put("jit", "off");
        settings.put("max_parallel_workers_per_gather", "0");
        settings.put("plan_cache_mode", "force_generic_plan");
        settings.put("default_transaction_isolation", "read committed");
        settings.put("lock_timeout", SqlValues.millis(timeout.dividedBy(2)));
        settings.put("idle_in_transaction_session_timeout", SqlValues.millis(timeout));
        return settings;
    }

    /** Returns the values that the settings had. */
    public static Map<String, String> apply(Handle handle, Map<String, String> settings, boolean forTransaction) {
        return handle.createQuery("""
                        SELECT name, current_setting(name) AS original, set_config(name, value, :local)
                        FROM unnest(:names::text[], :values::text[]) AS setting (name, value)
                        """)
                .bind("local", forTransaction)
                .bindArray("names", String.class, settings.keySet())
                .bindArray("values", String.class, settings.values())
                .map((row, context) -> Map.entry(row.getString("name"), row.getString("original")))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
