package dev.cordon.it.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A database that answers, but cannot do the work, causes no worker's death. */
class BusyDatabaseTest extends PostgresTestBase {
    private static final TaskKind<String> ONCE =
            TaskKind.of("once", String.class).atMostOnce();
    private static final Duration LEASE = Duration.ofSeconds(1);

    /** A worker that cannot record for three leases would stop its heartbeat, and be dead after one more. */
    private static final int HEARTBEATS_IN_FIVE_LEASES = 50;

    @Test
    void aLockedTableCostsNoDeath() throws Exception {
        long id = startBusyWorkerAfterAnIdleOne();
        Connection lock = transaction();
        sql.run(lock, "LOCK cordon.ended IN EXCLUSIVE MODE");
        proceed.countDown();

        awaitHeartbeats(HEARTBEATS_IN_FIVE_LEASES);
        lock.rollback();

        assertThat(queue.deaths()).isEmpty();
        awaitState(id, TaskState.SUCCEEDED);
    }

    @Test
    void aHeartbeatThatFindsNoRoomOnTheDiskCostsNoDeath() {
        long id = startBusyWorkerAfterAnIdleOne();
        sql.run("""
                CREATE FUNCTION cordon.fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                CREATE TRIGGER disk_full BEFORE UPDATE OF heartbeat_at ON cordon.worker
                FOR EACH ROW WHEN ('once' = ANY (NEW.kinds)) EXECUTE FUNCTION cordon.fail()
                """);

        awaitHeartbeats(HEARTBEATS_IN_FIVE_LEASES);
        proceed.countDown();

        assertThat(queue.deaths()).isEmpty();
        awaitState(id, TaskState.SUCCEEDED);
    }

    private long startBusyWorkerAfterAnIdleOne() {
        worker().lease(LEASE).handle(TEXT, (text, run) -> {}).start();
        worker().lease(LEASE).handle(ONCE, (text, run) -> proceed.await()).start();
        return awaitState(enqueue(ONCE.task("hi")), TaskState.RUNNING).id();
    }
}
