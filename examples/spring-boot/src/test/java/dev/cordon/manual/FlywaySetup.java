package dev.cordon.manual;

import dev.cordon.WorkQueue;
import dev.cordon.postgres.CordonMigration;
import dev.cordon.postgres.PostgresQueue;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** For docs/sql.md. */
class FlywaySetup {
    WorkQueue migrateAndConnect(DataSource migrationDataSource, DataSource dataSource) {
        Flyway.configure()
                .dataSource(migrationDataSource)
                .javaMigrations(new CordonMigration())
                .load()
                .migrate();

        WorkQueue queue = PostgresQueue.builder(dataSource).migrate(false).build();
        return queue;
    }
}
