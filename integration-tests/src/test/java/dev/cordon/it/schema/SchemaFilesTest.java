package dev.cordon.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.Psql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Installs the files of migrations/schema beside the migrated schema, and compares the catalogs. */
class SchemaFilesTest extends PostgresTestBase {
    /** One row for each relation, column, constraint, function and trigger. */
    private static final String DEFINITIONS = """
            WITH relation AS (SELECT * FROM pg_class WHERE relnamespace = 'cordon'::regnamespace)
            SELECT concat_ws(' ', relname, relkind, relpersistence, relreplident, reloptions, pg_get_indexdef(oid),
                pg_get_viewdef(oid), (
                    SELECT (seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle)
                    FROM pg_sequence WHERE seqrelid = relation.oid))
            FROM relation
            UNION ALL
            SELECT concat_ws(' ', relname || '.' || attname, format_type(atttypid, atttypmod), attcollation::regcollation,
                CASE WHEN attnotnull THEN 'NOT NULL' END, attidentity, attgenerated, attstorage, attcompression,
                -- Some servers keep options of their own here, which differ for each table.
                ARRAY(SELECT option FROM unnest(attoptions) option WHERE NOT starts_with(option, 'pg_')),
                (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum))
            FROM relation JOIN pg_attribute ON attrelid = relation.oid WHERE relkind = 'r' AND attnum > 0 AND NOT attisdropped
            UNION ALL
            SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(c.oid))
            FROM relation JOIN pg_constraint c ON conrelid = relation.oid
            UNION ALL
            SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'cordon'::regnamespace
            UNION ALL
            SELECT pg_get_triggerdef(t.oid) FROM relation JOIN pg_trigger t ON tgrelid = relation.oid WHERE NOT tgisinternal
            """;

    @Test
    void theSchemaFilesDefineExactlyWhatTheMigrationsDo() throws IOException {
        Psql fromFiles = new Psql(database.dataSource(), database.newSchema());
        fromFiles.run("CREATE SCHEMA cordon");
        try (Stream<Path> files = Files.list(Path.of("../migrations/schema"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".sql"))
                    .sorted()
                    .toList()) {
                fromFiles.run(Files.readString(file));
            }
        }
        List<String> migrated = definitions(sql);
        List<String> described = definitions(fromFiles);

        assertThat(migrated).isNotEmpty();
        assertThat(Stream.concat(
                        onlyIn("the migrations", migrated, described),
                        onlyIn("migrations/schema", described, migrated)))
                .as("Make the same change in migrations/schema and in a migration that is not released."
                        + " See \"Adding a migration\" in CONTRIBUTING.md.")
                .isEmpty();
    }

    private static Stream<String> onlyIn(String source, List<String> definitions, List<String> others) {
        return definitions.stream()
                .filter(definition -> !others.contains(definition))
                .map(definition -> "Only in " + source + ": " + definition);
    }

    /** Without comments, and with the schema's name and white space normalised. Quoted text stays as it is. */
    private static List<String> definitions(Psql schema) {
        return schema.run(DEFINITIONS).stream()
                .map(definition -> definition
                        .replaceAll("\"?" + schema.schema() + "\"?", "cordon")
                        .replaceAll("('[^']*')|(?:\\s|--.*)++", "$1 "))
                .toList();
    }
}
