package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

/** Whatever manages the application's schema is not affected by Cordon. */
class SpringSchemaTest extends BootTestBase {
    @TempDir
    Path scripts;

    @Test
    void theApplicationsFlywayRunsOnlyItsOwnScriptsAndCallbacksAtEveryStart() throws Exception {
        useFlyway();
        Files.writeString(scripts.resolve("V1__notes.sql"), "CREATE TABLE note (text text)");
        Files.writeString(scripts.resolve("afterMigrate.sql"), "INSERT INTO note VALUES ('callback')");
        assertWorks().close();

        Files.writeString(scripts.resolve("V2__more.sql"), "CREATE TABLE more (text text)");
        assertThat(assertWorks().getBeanNamesForType(Flyway.class)).containsExactly("flyway");

        assertThat(column("SELECT script FROM flyway_schema_history ORDER BY 1"))
                .containsExactly("V1__notes.sql", "V2__more.sql");
        assertThat(column("SELECT text FROM note")).containsExactly("callback", "callback");
        assertThat(ownTables()).containsExactly("flyway_schema_history", "more", "note");
    }

    @Test
    void theApplicationsFlywayCanInstallCordonAndBuildAnIndexConcurrently() throws Exception {
        useFlyway();
        set("cordon.migrate=false", "spring.flyway.postgresql.transactional-lock=false");
        assertRefused(Inbox.class, "is not installed", "V1__initial_schema.sql");

        Files.writeString(scripts.resolve("V1__cordon.sql"), PostgresQueue.installSql(schema));
        Files.writeString(scripts.resolve("V2__notes.sql"), "CREATE TABLE note (text text)");
        assertWorks();

        // The next node migrates while this one's worker runs, whose connections must hold no transaction open.
        Files.writeString(scripts.resolve("V3__index.sql"), "CREATE INDEX CONCURRENTLY ON note (text)");
        assertWorks();
    }

    @Test
    void theApplicationsLiquibaseRunsAsBefore() throws Exception {
        autoConfigure("Liquibase");
        Files.writeString(scripts.resolve("changes.sql"), """
                --liquibase formatted sql
                --changeset shop:notes
                CREATE TABLE note (text text);
                """);
        set(
                "spring.liquibase.change-log=" + scripts.resolve("changes.sql").toUri(),
                "spring.liquibase.analytics-enabled=false");
        assertWorks();

        assertThat(ownTables()).containsExactly("databasechangelog", "databasechangeloglock", "note");
        assertThat(column("SELECT id FROM databasechangelog")).containsExactly("notes");
    }

    @Test
    void hibernateCreatesAndDropsOnlyItsOwnTables() {
        autoConfigure(JPA);
        set("spring.jpa.hibernate.ddl-auto=create-drop", "spring.jpa.defer-datasource-initialization=true");
        var context = assertWorks();
        assertThat(ownTables()).containsExactly("stamp");

        context.close();
        assertThat(ownTables()).isEmpty();
        assertThat(column("SELECT state FROM cordon.tasks")).containsExactly("succeeded");
    }

    @Entity
    @Table(name = "stamp")
    static class Stamp {
        @Id
        long id;
    }

    private void useFlyway() {
        autoConfigure("Flyway");
        set("spring.flyway.locations=filesystem:" + scripts);
    }

    private ConfigurableApplicationContext assertWorks() {
        var context = start(Inbox.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        awaitState(queue, queue.enqueue(letter("hello")).id(), TaskState.SUCCEEDED);
        return context;
    }

    private List<String> ownTables() {
        return column("SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1");
    }
}
