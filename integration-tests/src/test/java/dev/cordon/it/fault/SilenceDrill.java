package dev.cordon.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.Relay;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A proxy that drops traffic and tells neither end. The server keeps the old sessions, with their locks and open
 * transactions, until it ends them itself.
 */
final class SilenceDrill implements FaultDrill {
    @Override
    public void run(Rig rig) throws Exception {
        String url = rig.closing(TestDatabase.embedded()).jdbcUrl();
        rig.open(url);
        List<Relay> relays = new ArrayList<>();
        List<Supervisor> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            relays.add(rig.closing(new Relay(url)));
            workers.add(rig.startWorker(relays.get(i).jdbcUrl(), Rig.SHORT_WAITS));
        }
        rig.awaitAllWorking();

        for (int i = 0; i < 2; i++) {
            rig.pause(Duration.ofSeconds(1), 2000);
            rig.silence(workers.get(i), relays.get(i)::cutOff);
            rig.pause(2000);
            relays.get(i).restore();
            rig.report("A worker that was cut off was back at work in " + Units.time(rig.awaitAllWorking()));
        }

        rig.pause(Duration.ofSeconds(1), 2000);
        workers.forEach(rig::endanger);
        relays.forEach(Relay::dropSilently);
        rig.pause(Rig.SHORT_LEASE, 1000);
        rig.awaitAllWorking();

        rig.audit();
        rig.waitUntil(
                "no thread waits on a lost connection",
                () -> workers.stream().noneMatch(SilenceDrill::hasThreadConnecting));
    }

    private static boolean hasThreadConnecting(Supervisor worker) {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        var command = new ProcessBuilder(jcmd.toString(), Long.toString(worker.pid()), "Thread.print");
        try (InputStream output = command.redirectErrorStream(true).start().getInputStream()) {
            String threads = new String(output.readAllBytes(), UTF_8);
            assertThat(threads).contains("cordon");
            return threads.contains("org.postgresql.Driver.makeConnection");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
