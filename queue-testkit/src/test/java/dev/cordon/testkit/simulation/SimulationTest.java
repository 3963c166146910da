package dev.cordon.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.cordon.testkit.simulation.model.Violation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dseeds=100000} runs more seeds, and {@code -Dseed=7} replays one. */
class SimulationTest {
    private static final long SEEDS = Long.getLong("seeds", 300);

    @Test
    @DisabledIfSystemProperty(named = "seed", matches = ".+")
    void everyPromiseIsKeptUnderFaults() {
        List<String> failures = LongStream.range(0, SEEDS)
                .parallel()
                .mapToObj(seed -> new Simulation(seed, Sabotage.NONE))
                .flatMap(simulation -> simulation.run().map(simulation::report).stream())
                .toList();

        assertThat(failures).isEmpty();
    }

    @Test
    @EnabledIfSystemProperty(named = "seed", matches = ".+")
    void oneSeedIsReplayed() throws IOException {
        Simulation simulation = new Simulation(Long.getLong("seed"), Sabotage.NONE);
        Optional<Throwable> failure = simulation.run();
        Path transcript = Files.write(
                Path.of("target", "transcript.txt"), simulation.facts().transcript());

        failure.ifPresent(cause -> {
            throw new AssertionError(cause + "\nThe transcript is in " + transcript.toAbsolutePath(), cause);
        });
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 10; seed++) {
            assertThat(transcript(seed)).isEqualTo(transcript(seed)).isNotEqualTo(transcript(seed + 1));
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "NO_FENCE, One owner",
        "NO_ISOLATION, Bounded harm",
        "NO_QUICK_WORK, Quick work goes on",
        "NO_STUCK_RUNS, One owner",
        "NO_RESET, Two counters",
        "NO_COUNT, Within limits",
        "NO_ORDER, In order",
        "NO_RATE, Within limits",
        "NO_STORED_STEPS, Steps run once",
        "SIGNAL_READ_TWICE, Signals arrive once",
        "SIGNAL_LOST, Signals arrive once",
        "DOUBLE_CHILDREN, Children start once",
        "NO_WAKING, Waits end",
        "NO_CLEAN_UP, One clean-up"
    })
    void sabotageIsCaught(Sabotage sabotage, String promise) {
        // One sabotage can break several promises, so other checkers may catch it in earlier seeds.
        boolean caught = LongStream.range(0, 2000)
                .mapToObj(seed -> new Simulation(seed, sabotage).run())
                .filter(Optional::isPresent)
                .map(failure -> assertInstanceOf(Violation.class, failure.get()))
                .anyMatch(violation -> violation.promise.equals(promise));

        assertThat(caught).isTrue();
    }

    private static List<String> transcript(long seed) {
        Simulation simulation = new Simulation(seed, Sabotage.NONE);
        simulation.run();
        return simulation.facts().transcript();
    }
}
