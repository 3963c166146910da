package dev.cordon.console.cli;

import picocli.CommandLine.Option;

/** The option that says how long a list may be. */
final class Limit {
    private final int max;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Default: ${DEFAULT-VALUE}")
    private int rows;

    Limit(int byDefault, int max) {
        this.rows = byDefault;
        this.max = max;
    }

    int rows() {
        if (rows < 1 || rows > max) {
            throw new IllegalArgumentException("--limit is %s; it must be from 1 to %s.".formatted(rows, max));
        }
        return rows;
    }
}
