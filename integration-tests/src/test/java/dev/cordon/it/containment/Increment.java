package dev.cordon.it.containment;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Adds one to a counter: work that shows if it is done twice, or not at all. */
record Increment(int counter) {
    static final TaskKind<Increment> KIND = TaskKind.of("increment", Increment.class);

    void apply(DataSource pool, String schema, Run run) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("UPDATE %s.counter SET total = total + 1 WHERE id = %s".formatted(schema, counter));
            run.within(connection).complete();
            connection.commit();
        }
    }
}
