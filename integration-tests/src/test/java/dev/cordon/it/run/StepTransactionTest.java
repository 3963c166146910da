package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.ResultKind;
import dev.cordon.Signal;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.it.support.PostgresTestBase;
import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Steps, signals and results beside applications' own transactions. */
class StepTransactionTest extends PostgresTestBase {
    private static final Signal<String> GO = Signal.of("go", String.class);
    private static final ResultKind<String, String> ECHO = TEXT.returning(String.class);
    private static final Duration HOUR = Duration.ofHours(1);

    @BeforeEach
    void createLedger() {
        sql.run("CREATE TABLE cordon.ledger (entry text)");
    }

    @Test
    void aStepInATransactionHappensExactlyOnceThroughRollbacksAndRetries() {
        worker().handle(TEXT, (text, run) -> {
                    try (Connection connection = transaction()) {
                        for (boolean commit : List.of(false, run.attempt() > 1)) {
                            run.within(connection)
                                    .step(
                                            "write",
                                            () -> sql.run(
                                                    connection,
                                                    "INSERT INTO cordon.ledger VALUES ('" + run.attempt() + "')"));
                            if (commit) {
                                connection.commit();
                                break;
                            }
                            connection.rollback();
                            if (run.attempt() == 3) {
                                return;
                            }
                        }
                    }
                    throw new IOException("Refused");
                })
                .start();

        assertThat(awaitState(enqueue(TEXT.task("")), TaskState.SUCCEEDED).attempts())
                .isEqualTo(3);
        assertThat(sql.run("SELECT entry FROM cordon.ledger")).containsExactly("2");
    }

    @Test
    void aStepThatIsAlwaysRolledBackGivesNoFreshBudget() {
        worker().handle(TEXT.poison(PoisonPolicy.defaults().quarantineAfterFailures(3)), (text, run) -> {
                    try (Connection connection = transaction()) {
                        run.within(connection).step("write", () -> {});
                        connection.rollback();
                    }
                    throw new IOException("Refused");
                })
                .start();

        assertThat(awaitState(enqueue(TEXT.task("")), TaskState.QUARANTINED).attempts())
                .isEqualTo(3);
    }

    @Test
    void aWaitOrAPlainStepIsRefusedWhileTheHandlersTransactionIsOpen() {
        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        worker().handle(TEXT, (text, run) -> {
                    try (Connection connection = transaction();
                            Connection autoCommit = database.dataSource().getConnection()) {
                        run.within(connection).step("write", () -> {});
                        refusals.add(catchThrowable(() -> run.sleep("nap", HOUR)));
                        refusals.add(catchThrowable(() -> run.step("plain", () -> {})));
                        refusals.add(catchThrowable(() -> run.start("children", List.of())));
                        refusals.add(catchThrowable(() -> run.within(autoCommit)
                                .step("loose", () -> sql.run("INSERT INTO cordon.ledger VALUES ('')"))));
                        connection.commit();
                    }
                })
                .start();

        awaitState(enqueue(TEXT.task("")), TaskState.SUCCEEDED);

        assertThat(refusals).hasSize(4).allMatch(IllegalStateException.class::isInstance);
        assertThat(sql.run("SELECT entry FROM cordon.ledger")).isEmpty();
    }

    @Test
    void aResultCommitsWithTheHandlersTransactionAndReachesTheParent() throws Exception {
        ResultKind<String, String> parent = TaskKind.of("parent", String.class).returning(String.class);
        worker().handle(
                        parent,
                        (text, run) -> run.start("child", List.of(ECHO.task(text)))
                                .awaitResults(ECHO)
                                .get(0))
                .handle(ECHO, (text, run) -> {
                    try (Connection connection = transaction()) {
                        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                        run.within(connection).complete(text + run.attempt());
                        if (run.attempt() == 1) {
                            connection.rollback();
                        } else {
                            connection.commit();
                        }
                    }
                    return "ignored";
                })
                .start();

        assertThat(queue.awaitResult(enqueue(parent.task("attempt ")), parent, Duration.ofMinutes(1)))
                .isEqualTo("attempt 2");
    }

    @Test
    void aSignalThatCommitsAfterItsTaskBeganToWaitIsNotLostAndOneThatRollsBackIsNotSeen() throws Exception {
        long id = enqueue(ECHO.task(""));
        Connection rolledBack = transaction();
        queue.within(rolledBack).signal(id, GO, "rolled back");
        Connection late = transaction();
        assertThat(sql.run(late, "SELECT cordon.signal(%s, 'go', to_jsonb('from SQL'::text))".formatted(id)))
                .containsExactly("t");
        worker().handle(ECHO, (text, run) -> run.await(GO, HOUR).orElseThrow()).start();
        awaitState(id, TaskState.DELAYED);
        assertThat(sql.value("SELECT waiting_at FROM cordon.tasks")).isEqualTo("go");

        rolledBack.rollback();
        late.commit();

        assertThat(queue.awaitResult(id, ECHO, Duration.ofMinutes(1))).isEqualTo("from SQL");
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.wakeup") == 0);
    }

    @Test
    void badSignalsFromSqlAreRefusedAndOneThatDoesNotDecodeNamesTheCureButNotItsValue() {
        long id = enqueue(TEXT.task(""));
        assertThatThrownBy(() -> sql.run("SELECT cordon.signal(1, 'a b', '{}')"))
                .hasMessageContaining("is not valid");
        assertThatThrownBy(() -> sql.run("SELECT cordon.signal(1, 'go', 'null')"))
                .hasMessageContaining("is null");
        assertThatThrownBy(() -> sql.run("SELECT cordon.signal(1, 'go', '{')")).hasMessageContaining("json");
        sql.run("SELECT cordon.signal(%s, 'go', '\"secret\"')".formatted(id));
        worker().handle(TEXT, (text, run) -> run.await(Signal.of("go", Integer.class), HOUR))
                .start();

        waitUntil(() -> status(id).lastError().isPresent());

        assertThat(status(id).lastError().orElseThrow()).contains("retry the task from step \"go\"");
        assertThat(queue.history(id).toString()).doesNotContain("secret");
    }

    @Test
    void nothingOfATaskIsLeftOnceItIsDeletedEvenIfASignalCommitsLater() throws Exception {
        TaskKind<String> parent = TaskKind.of("parent", String.class).cleanUpWith(TaskKind.of("undo", String.class));
        worker().handle(ECHO, (text, run) -> text)
                .handle(parent, (text, run) -> {
                    run.start("child", List.of(ECHO.task(text))).awaitAll();
                    throw new PermanentFailure("No");
                })
                .start();
        long id = sql.number("SELECT cordon.enqueue('parent', '\"\"', deadline => now() + interval '1 hour')");
        awaitState(id, TaskState.FAILED);
        Connection late = transaction();
        queue.within(late).signal(id, GO, "");

        assertThat(queue.tasks().delete().count()).isEqualTo(3);
        late.commit();

        for (String table : List.of("wakeup", "step", "signal", "child", "child_result", "deadline", "clean_up")) {
            waitUntil(() -> sql.number("SELECT count(*) FROM cordon." + table) == 0);
        }
    }

    @Test
    void manyParentsWhoseChildrenEndOnSeveralWorkersAtOnceAllGoOn() throws Exception {
        ResultKind<String, Integer> parent = TaskKind.of("parent", String.class).returning(Integer.class);
        for (int i = 0; i < 3; i++) {
            worker().handle(ECHO, (text, run) -> text)
                    .handle(
                            parent,
                            (text, run) -> run.start("children", Collections.nCopies(5, ECHO.task(text)))
                                    .awaitResults(ECHO)
                                    .size())
                    .start();
        }

        for (long id : enqueue(200, parent.task(""))) {
            assertThat(queue.awaitResult(id, parent, Duration.ofMinutes(1))).isEqualTo(5);
        }
        assertThat(queue.tasks().count()).isEqualTo(1200);
    }
}
