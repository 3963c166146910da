package dev.cordon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiTest {
    private static final Pattern INTERNAL = Pattern.compile(
            "dev\\.cordon\\.(?!console\\b|postgres\\.PostgresQueue|micrometer\\.MicrometerMetrics)[a-z]|\\$unsafe");

    @Test
    void theConsoleUsesThePublicApiAloneAndNoTemplateTurnsEscapingOff() throws IOException {
        try (Stream<Path> walk = Files.walk(Path.of("src/main"))) {
            List<Path> files = walk.filter(Files::isRegularFile).toList();
            assertThat(files).isNotEmpty();
            for (Path file : files) {
                assertThat(file).content(UTF_8).doesNotContainPattern(INTERNAL);
            }
        }
    }
}
