package dev.cordon.postgres.jdbc;

import dev.cordon.util.Printable;
import java.util.Objects;
import java.util.regex.Pattern;

/** The schema's name. All SQL is written for the default one, so that any statement can be pasted into psql. */
public record SchemaName(String name) {
    private static final Pattern VALID = Pattern.compile("(?!pg_)[a-z_][a-z0-9_]{0,62}");
    private static final Pattern DEFAULT_NAME = Pattern.compile("\\bcordon\\b");

    public static final SchemaName DEFAULT = new SchemaName("cordon");

    public SchemaName {
        if (!VALID.matcher(Objects.requireNonNull(name, "schema")).matches()) {
            throw new IllegalArgumentException(("Schema name %s is not valid. Use 1 to 63 lower-case letters, digits "
                            + "and underscores, and begin with neither a digit nor pg_.")
                    .formatted(Printable.quoted(name)));
        }
    }

    /** Quoted, since the name may be a reserved word. */
    public String rewrite(String sql) {
        return DEFAULT_NAME.matcher(sql).replaceAll('"' + name + '"');
    }
}
