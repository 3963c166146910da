package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.migrations.Migration;
import dev.cordon.postgres.CordonMigration;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spring.PostgresQueueCustomizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The application's Flyway installs and upgrades Cordon. Each test has a database, a role that migrates and a role without DDL rights. */
class SpringFlywayTest extends BootTestBase {
    private static final int LATEST = Migration.latestVersion();
    private static final String CORDON = "Cordon schema cordon";

    /** Release 0.1.0 ran this file, and its installSql returned it. */
    private static final Migration FIRST = Migration.ALL.get(0);

    private final String migrator = schema + "_migrator";
    private final String app = schema + "_app";
    private final JdbcTemplate asMigrator = new JdbcTemplate(source(migrator));

    @TempDir
    Path scripts;

    @BeforeEach
    void createDatabase() {
        for (String role : List.of(migrator, app)) {
            sql.execute("CREATE ROLE %s LOGIN PASSWORD 'secret'".formatted(role));
        }
        sql.execute("CREATE DATABASE %s OWNER %s".formatted(schema, migrator));
        autoConfigure("Flyway");
        set(
                "cordon.flyway=true",
                "cordon.schema=cordon",
                "spring.datasource.url=" + source(app).getUrl(),
                "spring.datasource.username=" + app,
                "spring.datasource.password=secret",
                "spring.flyway.url=" + source(migrator).getUrl(),
                "spring.flyway.user=" + migrator,
                "spring.flyway.password=secret",
                "spring.flyway.locations=filesystem:" + scripts);
    }

    @AfterEach
    void dropDatabase() {
        closeApplications();
        sql.execute("DROP DATABASE %s WITH (FORCE)".formatted(schema));
        sql.execute("DROP ROLE %s, %s".formatted(migrator, app));
    }

    @Test
    void onePropertyInstallsCordonForAnApplicationWithoutDdlRights() throws IOException {
        write("V1__notes.sql", "CREATE TABLE note (text text)");
        write("V2__more.sql", "CREATE TABLE more (text text)");
        writeGrants();
        assertRunsTasks();
        write("V3__later.sql", "CREATE TABLE later (text text)");
        assertRunsTasks();

        assertThat(history()).containsExactly("notes", "more", CORDON, "grant cordon", "later");
        assertThat(values("SELECT checksum || installed_by FROM flyway_schema_history WHERE type = 'JDBC'"))
                .containsExactly(LATEST + migrator);
        assertThatThrownBy(() -> new JdbcTemplate(source(app)).execute("CREATE TABLE cordon.mine ()"))
                .hasStackTraceContaining("permission denied");
    }

    @Test
    void aSchemaThatTheFirstReleaseInstalledAsTheApplicationIsUpgradedByAMemberOfItsRole() throws IOException {
        asMigrator.execute("GRANT CREATE ON DATABASE %s TO %s".formatted(schema, app));
        new JdbcTemplate(source(app)).execute(FIRST.sql() + enqueue("old"));
        asMigrator.execute("REVOKE CREATE ON DATABASE %s FROM %s".formatted(schema, app));
        writeGrants();
        assertRefused(Inbox.class, "permission denied", "a member of the owner's role");
        assertThat(history()).isEmpty();

        sql.execute("GRANT %s TO %s".formatted(app, migrator));
        write("R__who.sql", "CREATE TABLE who AS SELECT current_user");
        set("spring.flyway.group=true");
        assertRunsTasks();
        assertOldTaskRan();
        assertThat(values("SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = 'cordon'"))
                .containsExactly(app);
        assertThat(values("TABLE who")).containsExactly(migrator);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMigrationWithTheFirstReleasesInstallSqlStaysOnOldAndNewDatabases(boolean old) throws IOException {
        write("V1__notes.sql", "CREATE TABLE note (text text)");
        write("V2__queue.sql", FIRST.sql().replaceAll("\\bcordon\\b", "\"cordon\"") + grants() + enqueue("old"));
        if (old) {
            flyway().load().migrate();
        }
        assertRunsTasks();

        assertOldTaskRan();
        assertThat(history()).containsExactly("notes", "queue", CORDON);
    }

    @Test
    void anApplicationThatRanCordonsFirstFileFromTheJarKeepsACopyOfIt() throws IOException {
        String jar = "classpath:dev/cordon/migrations";
        flyway().locations(jar).target("1").load().migrate();
        asMigrator.execute(enqueue("old"));
        write("V2__notes.sql", "CREATE TABLE note (text text)");
        assertThatThrownBy(() ->
                        flyway().locations(jar, "filesystem:" + scripts).load().migrate())
                .hasMessageContaining("more than one migration with version 2");

        write(FIRST.fileName(), FIRST.sql());
        writeGrants();
        assertRunsTasks();
        assertOldTaskRan();
    }

    @Test
    void aLaterReleaseRunsTheMigrationAgain() {
        flyway(new OtherMigration(null, CORDON, 1, context -> execute(context, FIRST.sql())))
                .load()
                .migrate();
        Flyway flyway = flyway(new CordonMigration()).load();
        assertThat(flyway.validateWithResult().validationSuccessful).isFalse();

        assertThat(flyway.migrate().migrationsExecuted).isEqualTo(1);
        assertThat(flyway.migrate().migrationsExecuted).isZero();
        flyway.validate();
        assertThat(version("cordon")).isEqualTo(LATEST);
    }

    @Test
    void anOlderReleaseLeavesANewerSchemaAloneOrRefusesIt() {
        Flyway older = flyway(new CordonMigration()).load();
        older.migrate();
        migrateAsLaterRelease(LATEST + 1, LATEST);
        older.migrate();
        older.validate();
        assertThat(version("cordon")).isEqualTo(LATEST + 1);

        migrateAsLaterRelease(LATEST + 2, LATEST + 2);
        assertThatThrownBy(older::migrate).hasStackTraceContaining("Upgrade Cordon");
    }

    @Test
    void flywayWantsTheMigrationOnceItHasRunAndGetsItWhileCordonIsDisabled() {
        flyway(new CordonMigration()).load().migrate();
        assertThatThrownBy(() -> flyway().load().migrate()).hasMessageContaining("not resolved locally");
        flyway().ignoreMigrationPatterns("repeatable:missing").load().migrate();

        set("cordon.enabled=false");
        assertThat(start().getBeanNamesForType(WorkQueue.class)).isEmpty();
    }

    @Test
    void aBaselineDoesNotSkipItAndEachSchemaHasItsOwnRow() {
        asMigrator.execute("CREATE TABLE note (text text)");
        flyway(new CordonMigration(), new CordonMigration("user"))
                .baselineOnMigrate(true)
                .baselineVersion("7")
                .load()
                .migrate();

        assertThat(history()).endsWith(CORDON, "Cordon schema user");
        assertThat(List.of(version("cordon"), version("user"))).containsOnly(LATEST);
    }

    @Test
    void cleanRemovesTheTasksOnlyIfTheSchemaIsOneOfFlyways() {
        asMigrator.execute("CREATE SCHEMA own");
        FluentConfiguration flyway = flyway(new CordonMigration()).cleanDisabled(false);
        flyway.schemas("own").load().migrate();
        asMigrator.execute(enqueue("old"));

        flyway.load().clean();
        flyway.load().migrate();
        assertThat(values("SELECT state FROM cordon.tasks")).containsExactly("ready");

        flyway.schemas("own", "cordon").load().clean();
        flyway.load().migrate();
        assertThat(values("SELECT state FROM cordon.tasks")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void laterMigrationsOfAGroupKeepTheirSettings(boolean inTransaction) throws IOException {
        sql.execute("ALTER ROLE %s SET lock_timeout = '7s'".formatted(migrator));
        sql.execute("ALTER ROLE %s SET statement_timeout = '1min'".formatted(migrator));
        write("V1__first.sql", inTransaction ? "SELECT 1" : "CREATE TABLE note (); VACUUM note");
        write("R__settings.sql", """
                CREATE TABLE seen AS SELECT current_setting('lock_timeout') || ' ' || current_setting('statement_timeout')
                """);
        flyway(new CordonMigration()).group(true).mixed(true).load().migrate();

        assertThat(history()).containsExactly("first", CORDON, "settings");
        assertThat(values("TABLE seen")).containsExactly("7s 1min");
    }

    @Test
    void aGroupThatFailsLaterTakesCordonsSchemaBack() throws IOException {
        write("R__fails.sql", "SELECT count(*) / 0 FROM cordon.tasks");
        assertThatThrownBy(
                        () -> flyway(new CordonMigration()).group(true).load().migrate())
                .hasMessageContaining("division by zero");

        assertThat(values("SELECT nspname FROM pg_namespace")).doesNotContain("cordon");
    }

    @Test
    void aVersionedMigrationCanInstallCordonForThoseAfterIt() throws IOException {
        write("V2__backfill.sql", enqueue("old"));
        var install = new OtherMigration("1", "install", 0, new CordonMigration()::migrate);
        flyway(install, new CordonMigration()).load().migrate();

        assertThat(history()).containsExactly("install", "backfill", CORDON);
        assertThat(values("SELECT state FROM cordon.tasks")).containsExactly("ready");
    }

    @Test
    void printedSqlRunsOnlyOnTheVersionThatItIsFor() {
        String first = PostgresQueue.upgradeSql("user", 0, 1);
        String rest = PostgresQueue.upgradeSql("user", 1);
        assertThatThrownBy(() -> asMigrator.execute(rest)).rootCause().hasMessageContaining("is at version 0");

        asMigrator.execute(first);
        assertThat(version("user")).isEqualTo(1);
        assertThatThrownBy(() -> asMigrator.execute(first)).rootCause().hasMessageContaining("--from 1");

        asMigrator.execute(rest);
        assertThat(version("user")).isEqualTo(LATEST);
        assertThatThrownBy(() -> asMigrator.execute(rest)).rootCause().hasMessageContaining("is at version " + LATEST);
    }

    @Test
    void theNumberedFileUpgradesAsTheOwnerAndNamesTheRightThatTheOwnerLacks() {
        asMigrator.execute("GRANT CREATE ON DATABASE %s TO %s".formatted(schema, app));
        new JdbcTemplate(source(app)).execute(FIRST.sql());
        sql.execute("GRANT %s TO %s".formatted(app, migrator));
        asMigrator.execute("ALTER SCHEMA cordon OWNER TO " + migrator);
        asMigrator.execute("GRANT USAGE ON SCHEMA cordon TO " + app);
        String second = Migration.ALL.get(1).sql();
        String grant = "GRANT CREATE ON SCHEMA cordon TO " + app;
        assertThatThrownBy(() -> asMigrator.execute(second)).rootCause().hasMessageContaining(grant);

        asMigrator.execute(grant);
        asMigrator.execute(second);
        assertThat(values("SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = 'cordon'"))
                .containsExactly(app);
    }

    @Test
    void anUpgradeThatCommitsEachStatementStopsBeforeItChangesAnything() {
        asMigrator.execute(FIRST.sql());
        String committing = Migration.ALL.get(1).sql().replace("END $$;", "END $$; COMMIT;");

        assertThatThrownBy(() -> asMigrator.execute(committing)).rootCause().hasMessageContaining("in one transaction");
        asMigrator.execute(PostgresQueue.upgradeSql("cordon", 1));
        assertThat(version("cordon")).isEqualTo(LATEST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"repeatable read", "serializable"})
    void anUpgradeAboveReadCommittedIsRefusedWithTheCure(String level) {
        sql.execute("ALTER DATABASE %s SET default_transaction_isolation = '%s'".formatted(schema, level));
        asMigrator.execute(FIRST.sql());
        String cure = "SET default_transaction_isolation = 'read committed'";

        assertThatThrownBy(() -> flyway(new CordonMigration()).load().migrate()).hasStackTraceContaining(cure);
        for (String script : List.of(
                PostgresQueue.upgradeSql("cordon", 1), Migration.ALL.get(1).sql())) {
            assertThatThrownBy(() -> asMigrator.execute(script)).rootCause().hasMessageContainingAll(level, cure);
        }
        assertThat(version("cordon")).isEqualTo(1);

        flyway(new CordonMigration()).initSql(cure).load().migrate();
        assertThat(version("cordon")).isEqualTo(LATEST);
    }

    @Test
    void aboveReadCommittedFlywayInstallsTheSchemaAndAcceptsOneThatCordonUpgraded() {
        sql.execute("ALTER DATABASE %s SET default_transaction_isolation = serializable".formatted(schema));
        asMigrator.execute(PostgresQueue.upgradeSql("user", 0, 1));
        PostgresQueue.builder(source(migrator)).schema("user").build().close();

        flyway(new CordonMigration(), new CordonMigration("user")).load().migrate();

        assertThat(List.of(version("cordon"), version("user"))).containsOnly(LATEST);
    }

    @Test
    void anInstallWhoseSnapshotIsOlderThanAnotherInstallSaysToRunAgain() throws SQLException {
        try (Connection late = source(migrator).getConnection();
                Statement statement = late.createStatement()) {
            late.setAutoCommit(false);
            late.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            statement.execute("SELECT 1");
            asMigrator.execute(PostgresQueue.installSql("cordon"));

            assertThatThrownBy(() -> statement.execute(PostgresQueue.installSql("cordon")))
                    .hasMessageContainingAll("Another migration installed", "again");
        }
    }

    @Test
    void aSchemaThatOnlyACustomizerNamesStopsStartUpWithTheCause() {
        assertRefused(
                OtherSchema.class, "Schema \"other\" is not installed", "cordon.flyway", "PostgresQueueCustomizer");
    }

    static class OtherSchema {
        @Bean
        PostgresQueueCustomizer otherSchema() {
            return builder -> builder.schema("other");
        }
    }

    @Test
    void aQueueInAnotherDatabaseThanFlywaysStopsStartUpWithTheCause() {
        set(
                "cordon.schema=" + schema,
                "spring.datasource.url=" + source(app).getUrl().replace("/" + schema + "?", "/postgres?"));

        assertRefused(Inbox.class, "is not installed", "cordon.flyway", "another database");
    }

    @Test
    void thePropertyWithoutFlywayStopsStartUp() {
        var withoutJar = new DefaultResourceLoader(new FilteredClassLoader("org.flywaydb"));
        assertThatThrownBy(() -> start(application(Inbox.class).resourceLoader(withoutJar)))
                .hasStackTraceContaining("Add org.flywaydb:flyway-database-postgresql");
        assertRefused(OwnFlyway.class, "lacks Cordon's migration", "javaMigrations");

        set("spring.flyway.enabled=false");
        assertRefused(Inbox.class, "has no Flyway", "spring.flyway.enabled");
    }

    static class OwnFlyway {
        @Bean
        Flyway flyway() {
            return Flyway.configure().load();
        }
    }

    /** A migration of the application, or Cordon's in another release. */
    record OtherMigration(String version, String getDescription, Integer getChecksum, Body body)
            implements JavaMigration {
        interface Body {
            void run(Context context) throws Exception;
        }

        @Override
        public MigrationVersion getVersion() {
            return version == null ? null : MigrationVersion.fromVersion(version);
        }

        @Override
        public boolean canExecuteInTransaction() {
            return true;
        }

        @Override
        public void migrate(Context context) throws Exception {
            body.run(context);
        }
    }

    private void migrateAsLaterRelease(int version, int usableFrom) {
        String insert = "INSERT INTO cordon.schema_version VALUES (%s, %s)".formatted(version, usableFrom);
        flyway(new OtherMigration(null, CORDON, version, context -> execute(context, insert)))
                .load()
                .migrate();
    }

    private static void execute(Context context, String script) throws Exception {
        try (var statement = context.getConnection().createStatement()) {
            statement.execute(script);
        }
    }

    private void assertRunsTasks() {
        WorkQueue queue = start(Inbox.class).getBean(WorkQueue.class);
        awaitState(queue, queue.enqueue(letter("hello")).id(), TaskState.SUCCEEDED);
    }

    private void assertOldTaskRan() {
        eventually(
                () -> assertThat(values("SELECT state FROM cordon.tasks")).containsExactly("succeeded", "succeeded"));
    }

    private FluentConfiguration flyway(JavaMigration... migrations) {
        return Flyway.configure()
                .dataSource(source(migrator))
                .locations("filesystem:" + scripts)
                .javaMigrations(migrations);
    }

    private DriverManagerDataSource source(String role) {
        String server = database.jdbcUrl().replaceFirst("(//[^/]*/).*", "$1");
        return new DriverManagerDataSource("%s%s?user=%s&password=secret".formatted(server, schema, role));
    }

    private static String enqueue(String text) {
        return "SELECT cordon.enqueue('letter', '{\"text\": \"%s\"}');".formatted(text);
    }

    /** As in docs/sql.md. */
    private String grants() {
        return """
                GRANT USAGE ON SCHEMA cordon TO app;
                GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA cordon TO app;
                GRANT USAGE, UPDATE ON ALL SEQUENCES IN SCHEMA cordon TO app;
                ALTER DEFAULT PRIVILEGES IN SCHEMA cordon GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO app;
                ALTER DEFAULT PRIVILEGES IN SCHEMA cordon GRANT USAGE, UPDATE ON SEQUENCES TO app;
                """.replace("app;", app + ";");
    }

    private void writeGrants() throws IOException {
        write("R__grant_cordon.sql", grants());
    }

    private void write(String name, String script) throws IOException {
        Files.writeString(scripts.resolve(name), script);
    }

    private int version(String name) {
        return asMigrator.queryForObject("SELECT max(version) FROM \"%s\".schema_version".formatted(name), int.class);
    }

    private List<String> history() {
        return values("SELECT description FROM flyway_schema_history ORDER BY installed_rank");
    }

    private List<String> values(String query) {
        return asMigrator.queryForList(query, String.class);
    }
}
