package dev.cordon.postgres.schema;

import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.SchemaName;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** In a database with the Citus extension, a queue must be ordinary tables and functions on one server. */
final class Citus {
    /** An SQL condition: whether this database has the extension. */
    static final String IS_PRESENT = "to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL";

    /** True from Citus 12 on. */
    private static final String CAN_DISTRIBUTE_SCHEMAS = "to_regclass('pg_catalog.pg_dist_schema') IS NOT NULL";

    private static final String IS_WORKER_NODE = "EXISTS (SELECT FROM pg_dist_local_group WHERE groupid <> 0)";
    private static final String DDL_PROPAGATION = "citus.enable_ddl_propagation";

    private static final String DISTRIBUTED_SCHEMA = """
            SELECT nspname FROM pg_dist_schema JOIN pg_namespace n ON n.oid = schemaid WHERE nspname = :schema
            """;

    private static final String MANAGED_TABLES = """
            SELECT relname FROM pg_dist_partition
            JOIN pg_class c ON c.oid = logicalrelid JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = :schema ORDER BY relname
            """;

    private Citus() {}

    /** On tables that Citus manages, an enqueue can succeed although every claim fails. Citus must be present. */
    static void requireOrdinaryTables(Handle handle, SchemaName schema) {
        if (holds(handle, CAN_DISTRIBUTE_SCHEMAS)
                && !names(handle, DISTRIBUTED_SCHEMA, schema).isEmpty()) {
            throw new StoreException(("Schema \"%s\" is a distributed schema of Citus, in which Cordon cannot run "
                            + "tasks. Use an ordinary schema. To keep this one's tasks, dump it with pg_dump, drop it, "
                            + "and restore it with %s=off.")
                    .formatted(schema.name(), DDL_PROPAGATION));
        }
        List<String> managed = names(handle, MANAGED_TABLES, schema);
        if (!managed.isEmpty()) {
            throw new StoreException(
                    ("Cordon needs ordinary tables, but Citus manages these in schema \"%s\": %s. Drop "
                                    + "any foreign keys between them and reference tables, and call undistribute_table on "
                                    + "each that Citus still manages.")
                            .formatted(schema.name(), String.join(", ", managed)));
        }
    }

    /**
     * The settings that keep a migration on this server. Citus would otherwise copy the schema's functions to every
     * node, which fails unless the role is a superuser.
     *
     * <p>On a worker node the user must choose that setting. An application that connects to any of the nodes would
     * otherwise get a separate queue on each, without knowing it.
     */
    static Map<String, String> migrationSettings(Handle handle) {
        if (!holds(handle, IS_PRESENT)) {
            return Map.of();
        }
        if (holds(handle, IS_WORKER_NODE) && holds(handle, "current_setting('" + DDL_PROPAGATION + "')::boolean")) {
            throw new StoreException(("This server is a Citus worker node, which refuses DDL. Connect to the "
                            + "coordinator or, to keep a separate queue on this node, migrate with "
                            + "options=-c%%20%s=off in the JDBC URL.")
                    .formatted(DDL_PROPAGATION));
        }
        return Map.of(DDL_PROPAGATION, "off", "citus.use_citus_managed_tables", "off");
    }

    private static boolean holds(Handle handle, String condition) {
        return handle.createQuery("SELECT " + condition).mapTo(boolean.class).one();
    }

    private static List<String> names(Handle handle, String query, SchemaName schema) {
        return handle.createQuery(query)
                .bind("schema", schema.name())
                .mapTo(String.class)
                .list();
    }
}
