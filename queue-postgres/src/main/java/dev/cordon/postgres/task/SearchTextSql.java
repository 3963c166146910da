package dev.cordon.postgres.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.TaskSelection;
import dev.cordon.spi.task.SearchText;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The condition of {@link TaskFilterSql} for text. It compares bytes, since a payload need not be text, and may be cut inside a
 * character. The text itself is only ever bound.
 */
record SearchTextSql(SearchText text) {
    private static final String CONDITION = """
        AND (%s OR %s OR id IN (
            SELECT task_id FROM cordon.event
            WHERE task_id > :afterId AND task_id < :beforeId AND (:anyId OR task_id = ANY (:ids)) AND (%s)))
        """;

    String condition() {
        return CONDITION.formatted(
                isIn("convert_to(concat_ws(chr(10), unique_key, flow_key, schedule), 'UTF8')"),
                isIn("substring(payload FOR :searchedBytes)"),
                isIn("convert_to(message, 'UTF8')"));
    }

    Map<String, Object> arguments() {
        Map<String, Object> arguments = new HashMap<>(Map.of("searchedBytes", TaskSelection.SEARCHED_BYTES));
        for (int i = 0; i < text.spellings().size(); i++) {
            arguments.put("spelling" + i, text.spellings().get(i).getBytes(UTF_8));
        }
        int number = 0;
        for (Map.Entry<String, String> letter : text.otherCases().entrySet()) {
            arguments.put("other" + number, letter.getKey().getBytes(UTF_8));
            arguments.put("lower" + number++, letter.getValue().getBytes(UTF_8));
        }
        return arguments;
    }

    /** PostgreSQL can change the case of bytes, or replace them, only in their escaped form. */
    private String isIn(String bytes) {
        String escaped = "lower(encode(%s, 'escape') COLLATE \"C\")".formatted(bytes);
        for (int i = 0; i < text.otherCases().size(); i++) {
            escaped = "replace(%s, encode(:other%s, 'escape'), encode(:lower%<s, 'escape'))".formatted(escaped, i);
        }
        String lower = "decode(%s, 'escape')".formatted(escaped);
        return IntStream.range(0, text.spellings().size())
                .mapToObj(i -> "position(:spelling%s IN %s) > 0".formatted(i, lower))
                .collect(Collectors.joining(" OR "));
    }
}
