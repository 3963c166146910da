package dev.cordon.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.RawPayload;
import dev.cordon.TaskKind;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Text is found in the forms in which people see and type it. */
abstract class SearchContract extends ContractBase {
    private static final TaskKind<RawPayload> RAW = TaskKind.of("raw", RawPayload.class);

    @Test
    void indentedJsonIsFound() {
        long id = stored("{\"name\":\"Doe, Jo\",\"tags\":[1,2],\"to\":{\"a\":\"x\\\\\",\"b\":true}}");
        stored("{\"name\":\"helloworld\"}");

        assertThat(List.of(
                        "\"name\": \"Doe, Jo\"",
                        "name\": \"Doe, Jo\",   \"tags\": [     1,",
                        "[\n    1,\n    2\n  ]",
                        "\"a\": \"x\\\\\", \"b\": true }"))
                .allSatisfy(text -> assertThat(found(text)).containsExactly(id));
        assertThat(found("hello world")).isEmpty();
    }

    @Test
    void escapesAreFound() {
        long json = stored("\"red\\u001B\\nand\u202eback\"");
        long ascii = stored("\"caf\\u00e9\"");
        long key = enqueue(MAIL.task("").flowKey("one\ntwo\u001b"));

        assertThat(found("red\\u001B\\nand\\u202Eback")).containsExactly(json);
        assertThat(found("café")).containsExactly(ascii);
        assertThat(found("one\\u000Atwo\\u001B")).containsExactly(key);
        assertThat(found("one\\ntwo")).containsExactly(key);
        assertThat(found("\\uD83D")).isEmpty();
    }

    @Test
    void theCaseOfEveryLetterIsIgnored() {
        long payload = stored("\"l'École d'été, МоСкВа, οδός\"");
        long key = enqueue(MAIL.task("").flowKey("Ärger"));

        assertThat(List.of("L'éCOLE D'ÉTÉ", "москва", "ΟΔΌΣ"))
                .allSatisfy(text -> assertThat(found(text)).containsExactly(payload));
        assertThat(found("äRGER")).containsExactly(key);
        assertThat(found("ecole")).isEmpty();
    }

    private long stored(String json) {
        return enqueue(RAW.task(RawPayload.of(json.getBytes(UTF_8))));
    }

    private List<Long> found(String text) {
        return queue.tasks().containing(text).ids(10);
    }
}
