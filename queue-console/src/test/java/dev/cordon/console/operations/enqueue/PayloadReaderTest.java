package dev.cordon.console.operations.enqueue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.RawPayload;
import dev.cordon.TaskKind;
import dev.cordon.console.operations.enqueue.PayloadReader.ArrayMode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadReaderTest {
    private static final TaskKind<RawPayload> KIND =
            TaskKind.of("mail", RawPayload.class).maxPayloadBytes(100);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":\"é\"}\n{\"a\":2}",
                "// two mails\n[{\"a\": \"é\",}, {\"a\": 2},]",
                "\uFEFF{\"a\": \"é\"}\r\n\r\n  {\"a\": 2}  \r\n",
                "{\"a\":\"\\u00e9\"}\r{\"a\":2}\r",
                "{\n  \"a\": \"é\"\n}\n{\n  \"a\": 2\n}\n",
                "[\n  {\"a\": \"é\"},\n  {\"a\": 2}\n]\n"
            })
    void inputReadsTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8), ArrayMode.GUESS)).containsExactly("{\"a\":\"é\"}", "{\"a\":2}");
        assertThat(read(text.getBytes(StandardCharsets.UTF_16LE), ArrayMode.GUESS))
                .containsExactly("{\"a\":\"é\"}", "{\"a\":2}");
    }

    @Test
    void numbersKeysAndOddCharactersAreKept() throws IOException {
        String text = "{\"z\":1.10,\"a\":12345678901234567890123,\"z\":-0e400,\"s\":\"😀\\u0000\\uD800x\"}";

        assertThat(read(text.getBytes(UTF_8), ArrayMode.GUESS)).containsExactly(text);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{}~{\"a\": tru}~{}    | Line 2 is not valid JSON: Unrecognized token 'tru'",
                "{}~~{'a': 1}          | Line 3 is not valid JSON",
                "{}~{\"a\": 1~{}       | The value began on line 2",
                "{}~{\"a\": [1,~       | Line 2 begins JSON that is incomplete",
                "[{},~{}               | Line 2",
                "{},~{}                | Line 1 is not valid JSON",
                "{}~1 2                | Line 2 has a second value",
                "{}~null               | Line 2 is null",
                "[1, 2]                | Line 1 begins an array",
                "[{}]~[{}]             | Line 1 begins an array",
                "{}~[{}]               | Line 2 begins an array",
                "[]                    | has no payload",
                "~~                    | has no payload"
            })
    void anErrorNamesItsLine(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n').getBytes(UTF_8), ArrayMode.GUESS))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message)
                .hasMessageNotContainingAny("Source", "Feature");
    }

    @Test
    void anotherEncodingIsRefusedAndNotMisread() {
        assertThatThrownBy(() -> read("{}\n{\"a\":\"Zoë\"}".getBytes(StandardCharsets.ISO_8859_1), ArrayMode.GUESS))
                .hasMessageContaining("Line 2 is not valid UTF-8");
    }

    @Test
    void anArrayIsReadAsTheModeSays() throws IOException {
        byte[] lines = "[1, 2]\n[3]".getBytes(UTF_8);

        assertThat(read(lines, ArrayMode.WHOLE)).containsExactly("[1,2]", "[3]");
        assertThat(read(lines, ArrayMode.EACH)).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @CsvSource({"'{\"a\":\"', x", "'{\"a\":[', '1,'"})
    void aPayloadOverTheCapIsRefusedBeforeItHasBeenRead(String start, String filler) {
        ByteArrayInputStream input =
                new ByteArrayInputStream(("{}\n" + start + filler.repeat(1_000_000)).getBytes(UTF_8));

        assertThatThrownBy(() -> PayloadReader.read(input, KIND, ArrayMode.GUESS, read -> {}))
                .hasMessageContaining("Line 2 has a payload over 100 B");
        assertThat(input.available()).isGreaterThan(800_000);
    }

    private static List<String> read(byte[] bytes, ArrayMode arrays) throws IOException {
        List<RawPayload> payloads = new ArrayList<>();
        PayloadReader.read(new ByteArrayInputStream(bytes), KIND, arrays, payloads::add);
        return payloads.stream().map(RawPayload::text).toList();
    }
}
