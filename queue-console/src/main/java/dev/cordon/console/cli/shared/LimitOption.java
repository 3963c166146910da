package dev.cordon.console.cli.shared;

import picocli.CommandLine.Option;

/** The option that limits the number of rows in a list. */
public final class LimitOption {
    private final int max;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Default: ${DEFAULT-VALUE}")
    private int rows;

    public LimitOption(int defaultRows, int max) {
        this.rows = defaultRows;
        this.max = max;
    }

    public int rows() {
        if (rows < 1 || rows > max) {
            throw new IllegalArgumentException("--limit is %s; it must be from 1 to %s.".formatted(rows, max));
        }
        return rows;
    }
}
