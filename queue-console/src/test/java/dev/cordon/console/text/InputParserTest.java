package dev.cordon.console.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputParserTest {
    @ParameterizedTest
    @CsvSource({"90s, PT90S", "1h30m, PT90M", "' 1 H 30 min ', PT90M", "1.5h, PT90M", "2 days, PT48H", "pt5m, PT5M"})
    void aLengthOfTimeIsReadAsPeopleTypeIt(String text, Duration meant) {
        assertThat(InputParser.duration(text)).isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "1h30", "-5m", "1,5h", "2 months", "P1M"})
    void aLengthOfTimeThatIsUnclearIsRefused(String text) {
        assertThatThrownBy(() -> InputParser.duration(text)).hasMessageContaining("is not a length of time");
    }

    @Test
    void aTimeAsTheConsolePrintsItIsReadBackButOneWithNoOffsetIsNot() {
        Instant time = Instant.parse("2030-01-31T08:00:05Z");

        assertThat(InputParser.instant(Formats.timestamp(time))).isEqualTo(time);
        assertThatThrownBy(() -> InputParser.instant("2030-01-31 08:00")).hasMessageContaining("with an offset");
    }
}
