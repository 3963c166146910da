package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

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
 * heartbeats find no room either. No worker may be taken for dead, and so no task that runs at most once may fail.
 */
final class FullDiskDrill implements FaultDrill {
    private static final String NO_ROOM = "could not extend file";
    private static final String HEARTBEAT = "SET heartbeat_at";

    @Override
    public void run(Rig rig) throws Exception {
        EmbeddedDatabase server = rig.closing(TestDatabase.embedded());
        SmallDisk disk = new SmallDisk(server, rig.directory);
        rig.open(server.jdbcUrl());
        rig.load().includeAtMostOnce();
        rig.startIdleWorker(server.jdbcUrl(), Rig.SHORTEST_WAITS);
        rig.startWorkers(2, server.jdbcUrl(), Rig.SHORTEST_WAITS);

        fill(rig, disk, "A full disk", NO_ROOM);
        try (Handle reader = rig.ledger().jdbi().open()) {
            reader.useTransaction(TransactionIsolationLevel.REPEATABLE_READ, snapshot -> {
                snapshot.execute("SELECT FROM cordon.worker");
                fill(rig, disk, "With an old snapshot", HEARTBEAT);
            });
        }

        assertThat(rig.audit().deaths()).isEmpty();
    }

    /** The time counts from when the server has logged the given text, which it does for a statement that fails. */
    private static void fill(Rig rig, SmallDisk disk, String title, String failure) throws Exception {
        rig.pause(Duration.ofSeconds(1), 1000);
        long failedBefore = logged(rig, NO_ROOM);
        long beatsBefore = logged(rig, HEARTBEAT);
        long before = logged(rig, failure);
        disk.fill();
        rig.waitUntil("a write finds no room", () -> logged(rig, failure) > before);
        rig.pause(Rig.SHORTEST_LEASE.multipliedBy(8), 500);
        disk.free();
        Duration recovery = rig.awaitAllWorking();
        rig.report("%s: %s writes failed, %s of them heartbeats. Every worker was back at work in %s"
                .formatted(
                        title,
                        logged(rig, NO_ROOM) - failedBefore,
                        logged(rig, HEARTBEAT) - beatsBefore,
                        Units.time(recovery)));
    }

    private static long logged(Rig rig, String text) throws IOException {
        return Files.readAllLines(rig.directory.resolve("server.log")).stream()
                .filter(line -> line.contains(text))
                .count();
    }
}
