package dev.cordon.it.schema;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The database of a release, as {@link DumpMaker} wrote it. */
record Dump(String release) {
    private static final Path DIRECTORY = Path.of("src/test/resources/upgrade/dumps");

    static List<Dump> all() throws IOException {
        try (Stream<Path> files = Files.list(DIRECTORY)) {
            return files.sorted()
                    .map(file -> new Dump(file.getFileName().toString().replace(".sql", "")))
                    .toList();
        }
    }

    /** The id of each task by its payload, which in a dump says what the task is. */
    static Map<String, Long> taskIds(WorkQueue queue) throws IOException {
        ObjectMapper json = new ObjectMapper();
        Map<String, Long> ids = new HashMap<>();
        for (var payload : queue.tasks().payloads(100, 1000).entrySet()) {
            ids.put(json.readValue(payload.getValue().bytes(), String.class), payload.getKey());
        }
        return ids;
    }

    Path file() {
        return DIRECTORY.resolve(release + ".sql");
    }

    void restoreOn(TestDatabase server) throws IOException, SQLException {
        try (Connection connection = server.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(Files.readString(file()));
        }
    }
}
