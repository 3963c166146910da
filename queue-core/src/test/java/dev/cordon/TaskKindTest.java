package dev.cordon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskKindTest {
    private static final TaskKind<String> MAIL = TaskKind.of("mail", String.class);

    @Test
    void aKindIsAValueThatSettingsDoNotChange() {
        TaskKind<String> quick = MAIL.timeout(Duration.ofSeconds(1));

        assertThat(MAIL.timeout()).isEqualTo(Duration.ofHours(1));
        assertThat(quick).isNotEqualTo(MAIL).isEqualTo(MAIL.timeout(Duration.ofSeconds(1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " mail", "mail\n", "a b", "naïve", "x'; --"})
    void aBadNameIsRefusedWithTheRule(String name) {
        assertThatThrownBy(() -> TaskKind.of(name, String.class))
                .hasMessageContaining("Use 1 to 100 ASCII letters")
                .hasMessageNotContaining("\n");
        assertThatThrownBy(() -> MAIL.task("hi").queue(name)).hasMessageStartingWith("Queue name");
    }

    @Test
    void namesAndKeysAreAcceptedUpToTheirLimits() {
        assertThat(TaskKind.of("k".repeat(100), String.class).name()).hasSize(100);
        assertThat(MAIL.task("hi").uniqueBy("é".repeat(1024)).uniqueKey()).isPresent();

        assertThatThrownBy(() -> TaskKind.of("k".repeat(101), String.class)).hasMessageContaining("101 characters");
        assertThatThrownBy(() -> MAIL.task("hi").uniqueBy("é".repeat(1025))).hasMessageContaining("2050 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\0b", "half\uD83D"})
    void aKeyThatCannotBeStoredExactlyIsRefused(String key) {
        assertThatThrownBy(() -> MAIL.task("hi").uniqueBy(key)).hasMessageStartingWith("Unique key");
    }

    @Test
    void valuesThatWouldFailInTheDatabaseAreRefusedBeforeIt() {
        Task<String> task = MAIL.task("hi");

        assertThatThrownBy(() -> task.priority(32_768))
                .hasMessage("priority is 32768; it must be from -32768 to 32767.");
        assertThatThrownBy(() -> task.delayedBy(Duration.ofSeconds(Long.MAX_VALUE)))
                .hasMessageContaining("100 years");
        assertThatThrownBy(() -> task.runAt(Instant.MAX)).hasMessageContaining("9999");
    }

    @Test
    void aDelayThatHasPassedAlreadyIsNone() {
        assertThat(MAIL.task("hi").delayedBy(Duration.ofSeconds(-5)).delay()).isZero();
    }
}
