package dev.cordon.console.cli;

import static java.util.stream.Collectors.joining;

import dev.cordon.console.desk.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Columns of text for a terminal. A column with nothing in it is left out. */
final class Table<T> {
    private static final int MAX_CELL = 100;

    private final List<T> rows;
    private final List<List<String>> columns = new ArrayList<>();

    Table(List<T> rows) {
        this.rows = rows;
    }

    Table<T> text(String heading, Function<T, String> cell) {
        return column(heading, "-", cell);
    }

    Table<T> optional(String heading, Function<T, Optional<String>> cell) {
        return text(heading, row -> cell.apply(row).orElse(""));
    }

    /** Aligned to the right. */
    Table<T> figure(String heading, Function<T, Object> cell) {
        return column(heading, "", row -> cell.apply(row).toString());
    }

    void print(Terminal terminal, int indent) {
        for (int line = 0; line <= rows.size(); line++) {
            int index = line;
            terminal.say(" ".repeat(indent)
                    + columns.stream().map(column -> column.get(index)).collect(joining("  ")));
        }
    }

    private Table<T> column(String heading, String flag, Function<T, String> cell) {
        List<String> cells =
                rows.stream().map(row -> Words.line(cell.apply(row), MAX_CELL)).toList();
        if (!cells.stream().allMatch(String::isEmpty)) {
            int width = Math.max(
                    heading.length(),
                    cells.stream().mapToInt(String::length).max().orElse(0));
            String format = "%" + flag + width + "s";
            columns.add(Stream.concat(Stream.of(heading), cells.stream())
                    .map(format::formatted)
                    .toList());
        }
        return this;
    }
}
