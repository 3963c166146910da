package dev.cordon.console.cli.output;

import static java.util.stream.Collectors.joining;

import dev.cordon.console.text.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Prints rows as aligned columns. A column whose cells are all empty is left out. */
public final class TextTable<T> {
    private static final int MAX_CELL = 100;

    private final List<T> rows;
    private final List<List<String>> columns = new ArrayList<>();

    public TextTable(List<T> rows) {
        this.rows = rows;
    }

    public TextTable<T> text(String heading, Function<T, String> cell) {
        return column(heading, "-", cell);
    }

    public TextTable<T> optional(String heading, Function<T, Optional<String>> cell) {
        return text(heading, row -> cell.apply(row).orElse(""));
    }

    /** Adds a right-aligned column. */
    public TextTable<T> numeric(String heading, Function<T, Object> cell) {
        return column(heading, "", row -> cell.apply(row).toString());
    }

    public void print(Terminal terminal, int indent) {
        for (int line = 0; line <= rows.size(); line++) {
            int index = line;
            terminal.println(" ".repeat(indent)
                    + columns.stream().map(column -> column.get(index)).collect(joining("  ")));
        }
    }

    private TextTable<T> column(String heading, String alignFlag, Function<T, String> cell) {
        List<String> cells = rows.stream()
                .map(row -> Formats.oneLine(cell.apply(row), MAX_CELL))
                .toList();
        if (!cells.stream().allMatch(String::isEmpty)) {
            int width = Math.max(
                    heading.length(),
                    cells.stream().mapToInt(String::length).max().orElse(0));
            String format = "%" + alignFlag + width + "s";
            columns.add(Stream.concat(Stream.of(heading), cells.stream())
                    .map(format::formatted)
                    .toList());
        }
        return this;
    }
}
