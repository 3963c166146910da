package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** 200 {@code kill -9} at random moments, start-up included, with two real killers among the load. */
final class KillDrill implements FaultDrill {
    private static final int KILLS = 200;
    private static final Duration TIME_TO_GET_BUSY = Duration.ofSeconds(2);

    @Override
    public void run(Rig rig) throws Exception {
        String url = rig.closing(TestDatabase.embedded()).jdbcUrl();
        rig.open(url);
        List<Supervisor> workers = rig.startWorkers(5, url, quickToStart(rig, url));

        List<Long> killers = new ArrayList<>();
        for (int kill = 0; kill < KILLS; kill++) {
            if (kill % 100 == 50) {
                killers.add(rig.load().enqueue(Chore.Act.HALT, Duration.ZERO));
            }
            // Mostly in turn, so that no kill has to wait for a restart.
            boolean blind = rig.random.nextInt(10) == 0;
            Supervisor victim = blind ? rig.anyOf(workers) : workers.get(kill % workers.size());
            if (!blind) {
                rig.awaitJoined(victim, TIME_TO_GET_BUSY);
            }
            rig.pause(2000);
            rig.kill(victim);
        }

        Evidence evidence = rig.audit();
        long busy = evidence.deaths().stream()
                .filter(death -> !death.tasks().isEmpty())
                .count();
        rig.report("%s kills; %s of the dead workers held tasks".formatted(KILLS, busy));
        assertThat(busy).as("deaths of busy workers").isGreaterThan(KILLS / 4);
        for (long killer : killers) {
            // A neighbour that is convicted by a kill takes the blame for the deaths that they shared.
            assertThat(evidence.deaths())
                    .filteredOn(death -> death.culprit().orElse(killer) == killer
                            && death.tasks().stream().anyMatch(task -> task.id() == killer))
                    .as("deaths charged to killer %s", killer)
                    .hasSizeBetween(1, 5);
        }
    }

    /** Has one worker archive the classes that it loaded, or starting JVMs would be most of the machine's work. */
    private static List<String> quickToStart(Rig rig, String url) {
        Path archive = rig.directory.resolve("classes.jsa");
        Supervisor first = rig.startWorker(url, List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:cds=off"));
        rig.awaitAllWorking();
        first.terminate();
        rig.closing(() -> Files.deleteIfExists(archive));
        return Stream.concat(Rig.SHORT_WAITS.stream(), Stream.of("-XX:SharedArchiveFile=" + archive))
                .toList();
    }
}
