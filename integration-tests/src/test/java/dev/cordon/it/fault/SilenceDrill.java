package dev.cordon.it.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.support.TcpRelay;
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
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        List<TcpRelay> relays = new ArrayList<>();
        List<Supervisor> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            relays.add(env.closing(new TcpRelay(url)));
            workers.add(env.startWorker(relays.get(i).jdbcUrl(), DrillEnvironment.SHORT_WAITS));
        }
        env.awaitAllWorking();

        for (int i = 0; i < 2; i++) {
            env.pause(Duration.ofSeconds(1), 2000);
            env.stopHeartbeats(workers.get(i), relays.get(i)::cutOff);
            env.pause(2000);
            relays.get(i).restore();
            env.report("A worker that was cut off was back at work in " + Units.time(env.awaitAllWorking()));
        }

        env.pause(Duration.ofSeconds(1), 2000);
        workers.forEach(env::allowDeath);
        relays.forEach(TcpRelay::dropSilently);
        env.pause(DrillEnvironment.SHORT_LEASE, 1000);
        env.awaitAllWorking();

        env.verify();
        env.waitUntil(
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
