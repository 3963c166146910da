package dev.cordon.postgres;

import dev.cordon.migrations.Migration;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.schema.Migrator;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;

/**
 * Has the application's Flyway install Cordon's schema, and upgrade it with each later release. Pass it to {@code
 * Flyway.configure().javaMigrations(...)}, and build the queue with {@code migrate(false)}.
 *
 * <p>It is a repeatable migration, so it takes none of the application's version numbers, and runs after the versioned
 * migrations. It runs only the files that the schema lacks, however the schema was installed.
 *
 * <p>An upgrade is refused if Flyway's transaction is at a stricter level than {@code READ COMMITTED}.
 *
 * <p>Cordon does not bring Flyway. No other class needs it.
 */
public final class CordonMigration implements JavaMigration {
    private final SchemaName schema;

    /** For the schema {@code cordon}. */
    public CordonMigration() {
        this.schema = SchemaName.DEFAULT;
    }

    /** For the schema that was given to {@link PostgresQueue.Builder#schema}. */
    public CordonMigration(String schema) {
        this.schema = new SchemaName(schema);
    }

    /** Returns null, which makes the migration repeatable. */
    @Override
    public @Nullable MigrationVersion getVersion() {
        return null;
    }

    /** Returns {@code Cordon schema} and the schema's name. Flyway finds the migration in its history by this text. */
    @Override
    public String getDescription() {
        return "Cordon schema " + schema.name();
    }

    /** Returns the version of the schema that this release needs. Flyway runs the migration again when that changes. */
    @Override
    public Integer getChecksum() {
        return Migration.latestVersion();
    }

    @Override
    public boolean canExecuteInTransaction() {
        return true;
    }

    /** Brings the schema up to date. A versioned Java migration that needs the schema may call this first. */
    @Override
    public void migrate(Context context) {
        Migrator.migrateOn(context.getConnection(), schema);
    }
}
