package dev.cordon.it;

import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spi.TaskStore;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.contract.StoreContract;
import java.time.Duration;

class PostgresStoreContractTest extends StoreContract {
    private final TestDatabase database = TestDatabase.shared();

    @Override
    protected TaskStore newStore() {
        return PostgresQueue.builder(database.jdbcUrl())
                .schema(database.newSchema())
                .buildStore();
    }

    @Override
    protected void letPass(Duration time) {
        new Psql(database.dataSource(), "public").run("SELECT pg_sleep(" + time.toMillis() / 1000.0 + ")");
    }
}
