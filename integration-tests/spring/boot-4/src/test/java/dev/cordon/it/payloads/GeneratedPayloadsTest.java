package dev.cordon.it.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dseed=7} generates other classes and values, and {@code -Dshapes=1000} more classes. */
class GeneratedPayloadsTest {
    private static final long SEED = Long.getLong("seed", 1);

    /** Many for each class, since a codec checks the first values of a shape more closely than later ones. */
    private static final int VALUES = 20;

    private static GeneratedClasses generated;

    @BeforeAll
    static void generate(@TempDir Path folder) throws IOException {
        generated = new GeneratedClasses(SEED, Integer.getInteger("shapes", 50), folder);
    }

    @AfterAll
    static void close() throws IOException {
        generated.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SPRING", "SPRING_OMITTING"})
    void eachValueArrivesEqualOrIsRefusedAndNoOrdinaryOneIsRefused(Codec codec) throws IOException {
        Random random = new Random(SEED);
        int refused = 0;
        for (Shape shape : generated.payloads) {
            Class<?> type = generated.load(shape.source());
            for (int count = 0; count < VALUES; count++) {
                Object sent = shape.next(random);
                String json;
                try {
                    json = codec.encode(sent, type);
                } catch (IOException e) {
                    if (shape.ordinary()) {
                        fail("Seed " + SEED + " refused a value: " + e.getMessage(), e);
                    }
                    refused++;
                    continue;
                }
                assertThat((Object) codec.decode(json, type))
                        .as("Seed %s: %s", SEED, json)
                        .isEqualTo(sent);
            }
        }
        assertThat(refused)
                .as("The generator makes values that must be refused")
                .isPositive();
    }
}
