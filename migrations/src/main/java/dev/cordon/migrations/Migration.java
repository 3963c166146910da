package dev.cordon.migrations;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** One of the SQL files in this package. Each is written for the schema {@code cordon}, and records its own version. */
public record Migration(int version, String description) {
    /** Oldest first. */
    public static final List<Migration> ALL =
            List.of(new Migration(1, "initial_schema"), new Migration(2, "runs_replacements_and_leases"));

    public static int latestVersion() {
        return ALL.get(ALL.size() - 1).version();
    }

    public String fileName() {
        return "V" + version + "__" + description + ".sql";
    }

    public String sql() {
        try (InputStream in = Objects.requireNonNull(Migration.class.getResourceAsStream(fileName()), fileName())) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
