package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillPayload;
import dev.cordon.it.fault.support.DrillResults;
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
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        List<Supervisor> workers = env.startWorkers(5, url, quickToStart(env, url));

        List<Long> killers = new ArrayList<>();
        for (int kill = 0; kill < KILLS; kill++) {
            if (kill % 100 == 50) {
                killers.add(env.load().enqueue(DrillPayload.Act.HALT, Duration.ZERO));
            }
            // Mostly in turn, so that no kill has to wait for a restart.
            boolean atRandom = env.random.nextInt(10) == 0;
            Supervisor victim = atRandom ? env.anyOf(workers) : workers.get(kill % workers.size());
            if (!atRandom) {
                env.awaitJoined(victim, TIME_TO_GET_BUSY);
            }
            env.pause(2000);
            env.kill(victim);
        }

        DrillResults results = env.verify();
        long busy = results.deaths().stream()
                .filter(death -> !death.tasks().isEmpty())
                .count();
        env.report("%s kills; %s of the dead workers owned tasks".formatted(KILLS, busy));
        assertThat(busy).as("deaths of busy workers").isGreaterThan(KILLS / 4);
        for (long killer : killers) {
            // Workers die so often here that it takes more than three deaths to beat chance.
            assertThat(results.deaths())
                    .filteredOn(death -> death.tasks().stream().anyMatch(task -> task.id() == killer))
                    .as("deaths charged to killer %s", killer)
                    .hasSizeBetween(3, 15);
        }
        assertThat(results.deaths().stream()
                        .flatMap(death -> death.culprit().stream().boxed())
                        .distinct())
                .as("tasks that were quarantined for deaths")
                .containsExactlyInAnyOrderElementsOf(killers);
    }

    /** Has one worker archive the classes that it loaded, or starting JVMs would be most of the machine's work. */
    private static List<String> quickToStart(DrillEnvironment env, String url) {
        Path archive = env.directory.resolve("classes.jsa");
        Supervisor first = env.startWorker(url, List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:cds=off"));
        env.awaitAllWorking();
        first.terminate();
        env.closing(() -> Files.deleteIfExists(archive));
        return Stream.concat(DrillEnvironment.SHORT_WAITS.stream(), Stream.of("-XX:SharedArchiveFile=" + archive))
                .toList();
    }
}
