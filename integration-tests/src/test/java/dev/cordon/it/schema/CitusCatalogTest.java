package dev.cordon.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.it.support.Psql;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.schema.Migrator;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import java.sql.Connection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** Citus is not installed here. Each test has a database with stand-ins for the catalogs and settings that Cordon reads. */
class CitusCatalogTest {
    private static final EmbeddedDatabase database = TestDatabase.embedded();

    private final PGSimpleDataSource source = (PGSimpleDataSource) database.dataSource();
    private final Psql sql = new Psql(source, "cordon");

    @BeforeEach
    void createDatabase() {
        String name = database.newSchema();
        sql.run("CREATE DATABASE " + name);
        source.setDatabaseName(name);
        sql.run("""
                SET allow_system_table_mods = on;
                CREATE TABLE pg_catalog.pg_dist_partition (logicalrelid regclass);
                CREATE TABLE pg_catalog.pg_dist_schema (schemaid oid);
                CREATE TABLE pg_catalog.pg_dist_local_group AS SELECT 0 AS groupid;
                ALTER DATABASE %1$s SET citus.enable_ddl_propagation = on;
                ALTER DATABASE %1$s SET citus.use_citus_managed_tables = on
                """.formatted(name));
    }

    @AfterAll
    static void stopServer() {
        database.close();
    }

    @Test
    void aDistributedSchemaIsRefusedAndAnotherIsNot() {
        sql.run("CREATE SCHEMA cordon; INSERT INTO pg_dist_schema VALUES ('cordon'::regnamespace)");

        assertThatThrownBy(() -> open("cordon")).hasMessageContaining("is a distributed schema");
        open("other");
    }

    @Test
    void aTableThatCitusManagesIsRefusedOnlyInItsOwnSchema() {
        open("cordon");
        sql.run("INSERT INTO pg_dist_partition VALUES ('cordon.task')");

        assertThatThrownBy(() -> open("cordon"))
                .hasMessageContaining("Citus manages these in schema \"cordon\": task.");
        open("other");
    }

    @Test
    void aWorkerNodeIsMigratedOnlyIfTheUserTurnsPropagationOff() {
        sql.run("UPDATE pg_dist_local_group SET groupid = 1");
        assertThatThrownBy(() -> open("cordon")).hasMessageContaining("Citus worker node");

        source.setOptions("-c citus.enable_ddl_propagation=off");
        open("cordon");

        source.setOptions("");
        open("cordon");
    }

    @Test
    void propagationIsOffDuringAMigrationAndOnAgainInTheSameTransaction() throws Exception {
        String settings = "SELECT current_setting('citus.enable_ddl_propagation') || ' ' "
                + "|| current_setting('citus.use_citus_managed_tables')";
        sql.run("""
                CREATE TABLE seen (settings text);
                CREATE FUNCTION note() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO seen %s; END $$;
                CREATE EVENT TRIGGER note ON ddl_command_start EXECUTE FUNCTION note()
                """.formatted(settings));

        try (Connection tool = source.getConnection()) {
            tool.setAutoCommit(false);
            Migrator.migrateOn(tool, SchemaName.DEFAULT);

            assertThat(sql.run(tool, "SELECT DISTINCT settings FROM seen")).containsExactly("off off");
            assertThat(sql.run(tool, settings)).containsExactly("on on");
        }
    }

    private void open(String schema) {
        PostgresQueue.builder(source).schema(schema).build().close();
    }
}
