package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.SmallDisk;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * The disk is full twice, for eight leases each time. The second time an old snapshot keeps dead rows in their pages, so that
 * heartbeats find no room either. No worker may be declared dead, and so no task that runs at most once may fail.
 */
final class FullDiskDrill implements FaultDrill {
    private static final String NO_ROOM = "could not extend file";
    private static final String HEARTBEAT = "SET heartbeat_at";

    @Override
    public void run(DrillEnvironment env) throws Exception {
        EmbeddedDatabase server = env.closing(TestDatabase.embedded());
        SmallDisk disk = new SmallDisk(server, env.directory);
        env.open(server.jdbcUrl());
        env.load().includeAtMostOnce();
        env.startIdleWorker(server.jdbcUrl(), DrillEnvironment.SHORTEST_WAITS);
        env.startWorkers(2, server.jdbcUrl(), DrillEnvironment.SHORTEST_WAITS);

        fill(env, disk, "A full disk", NO_ROOM);
        try (Handle reader = env.ledger().jdbi().open()) {
            reader.useTransaction(TransactionIsolationLevel.REPEATABLE_READ, snapshot -> {
                snapshot.execute("SELECT FROM cordon.worker");
                fill(env, disk, "With an old snapshot", HEARTBEAT);
            });
        }

        assertThat(env.verify().deaths()).isEmpty();
    }

    /** The time counts from when the server has logged the given text, which it does for a statement that fails. */
    private static void fill(DrillEnvironment env, SmallDisk disk, String title, String failure) throws Exception {
        env.pause(Duration.ofSeconds(1), 1000);
        long failedBefore = logged(env, NO_ROOM);
        long beatsBefore = logged(env, HEARTBEAT);
        long before = logged(env, failure);
        disk.fill();
        env.waitUntil("a write finds no room", () -> logged(env, failure) > before);
        env.pause(DrillEnvironment.SHORTEST_LEASE.multipliedBy(8), 500);
        disk.free();
        Duration recovery = env.awaitAllWorking();
        env.report("%s: %s writes failed, %s of them heartbeats. Every worker was back at work in %s"
                .formatted(
                        title,
                        logged(env, NO_ROOM) - failedBefore,
                        logged(env, HEARTBEAT) - beatsBefore,
                        Units.time(recovery)));
    }

    private static long logged(DrillEnvironment env, String text) throws IOException {
        return Files.readAllLines(env.directory.resolve("server.log")).stream()
                .filter(line -> line.contains(text))
                .count();
    }
}
