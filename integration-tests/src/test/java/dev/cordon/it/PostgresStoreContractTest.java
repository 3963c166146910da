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
    private final TestDatabase database = TestDatabase.shared();

    @Test
    @EnabledIfSystemProperty(named = "postgres-binaries.version", matches = ".+")
    void theServerIsOfTheVersionThatWasAskedFor() {
        String version = new Psql(database.dataSource(), "public").value("SHOW server_version");

        assertThat(System.getProperty("postgres-binaries.version")).startsWith(version + ".");
    }

    @Override
    protected TaskStore newStore() {
        return PostgresStore.open(database.jdbcUrl(), database.newSchema());
    }

    @Override
    protected void advanceClock(Duration time) {
        new Psql(database.dataSource(), "public").run("SELECT pg_sleep(" + time.toMillis() / 1000.0 + ")");
    }
}
