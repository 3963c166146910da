package dev.cordon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.contract.StoreContract;
import dev.cordon.it.support.Psql;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class PostgresStoreContractTest extends StoreContract {
    /** All tests use one schema, since emptying it is far quicker than installing another. */
    private static final String SCHEMA = TestDatabase.shared().newSchema();

    private static final String EMPTY_SCHEMA = """
            DO $$
            DECLARE
                command text;
            BEGIN
                FOR command IN
                    SELECT 'TRUNCATE ' || string_agg('cordon.' || tablename, ', ') FROM pg_tables
                    WHERE schemaname = 'cordon' AND tablename <> 'schema_version' HAVING count(*) > 0
                    UNION ALL
                    SELECT 'ALTER SEQUENCE cordon.' || sequencename || ' RESTART' FROM pg_sequences WHERE schemaname = 'cordon'
                LOOP
                    EXECUTE command;
                END LOOP;
            END $$
            """;

    private final TestDatabase database = TestDatabase.shared();
    private final Psql sql = new Psql(database.dataSource(), SCHEMA);

    @Test
    @EnabledIfSystemProperty(named = "postgres-binaries.version", matches = ".+")
    void theServerIsOfTheVersionThatWasAskedFor() {
        String version = sql.value("SHOW server_version");

        assertThat(System.getProperty("postgres-binaries.version")).startsWith(version + ".");
    }

    @Override
    protected TaskStore newStore() {
        sql.run(EMPTY_SCHEMA);
        return PostgresStore.open(database.jdbcUrl(), SCHEMA);
    }

    @Override
    protected void advanceClock(Duration time) {
        sql.run("SELECT pg_sleep(" + time.toMillis() / 1000.0 + ")");
    }
}
