package dev.cordon.it.race;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;

/** What the callers were told, what the handlers did, and what the database accepted. Triggers record the last of these. */
final class RaceLedger {
    private static final String INSTALL = """
            CREATE TABLE %1$s.ledger (place bigint GENERATED ALWAYS AS IDENTITY, task_id bigint, type text, serial bigint, batch text);
            CREATE FUNCTION %1$s.enter() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                IF TG_TABLE_NAME = 'ended' THEN
                    INSERT INTO %1$s.ledger (task_id, type) VALUES (NEW.task_id, upper(NEW.state));
                ELSIF TG_TABLE_NAME = 'member' THEN
                    INSERT INTO %1$s.ledger (task_id, type, batch) SELECT NEW.task_id, 'JOINED', name FROM %1$s.batch WHERE id = NEW.batch_id;
                ELSIF TG_OP = 'DELETE' THEN
                    INSERT INTO %1$s.ledger (task_id, type) VALUES (OLD.id, 'DELETED');
                ELSE
                    INSERT INTO %1$s.ledger (task_id, type, serial)
                    VALUES (NEW.id, 'STORED', (convert_from(NEW.payload, 'UTF8')::json->>'serial')::bigint);
                END IF;
                RETURN NULL;
            END $$;
            CREATE TRIGGER ledger AFTER INSERT OR UPDATE OF payload OR DELETE ON %1$s.task FOR EACH ROW EXECUTE FUNCTION %1$s.enter();
            CREATE TRIGGER ledger AFTER INSERT ON %1$s.member FOR EACH ROW EXECUTE FUNCTION %1$s.enter();
            CREATE TRIGGER ledger AFTER INSERT ON %1$s.ended FOR EACH ROW EXECUTE FUNCTION %1$s.enter();
            """;

    private final Jdbi jdbi;
    private final String schema;
    private final Queue<Receipt> receipts = new ConcurrentLinkedQueue<>();
    private final Queue<Execution> executions = new ConcurrentLinkedQueue<>();

    /** A call, with the span of its whole transaction. */
    record Receipt(Span span, Commit commit, Call call) {
        boolean tookEffect() {
            return commit != Commit.ROLLED_BACK && call.changed();
        }
    }

    enum Commit {
        BY_CORDON,
        BY_CALLER,
        ROLLED_BACK
    }

    /** One run of a handler. If it completes in a transaction, its span ends just before the commit. */
    record Execution(Span span, long task, RacePayload payload, Ending ending) {}

    /** One committed write. Payloads of one key are in the order of their commits, since each is written under the key's lock. */
    record Write(long place, long task, Type type, long serial, String batch) {
        enum Type {
            STORED,
            JOINED,
            SUCCEEDED,
            FAILED,
            CANCELLED,
            DELETED
        }
    }

    RaceLedger(DataSource database, String schema) throws SQLException {
        this.jdbi = Jdbi.create(database);
        this.schema = schema;
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(INSTALL.formatted(schema));
        }
    }

    void add(long began, Commit commit, List<Call> calls) {
        Span span = Span.since(began);
        calls.forEach(call -> receipts.add(new Receipt(span, commit, call)));
    }

    void add(Execution execution) {
        executions.add(execution);
    }

    List<Receipt> receipts() {
        return List.copyOf(receipts);
    }

    List<Execution> executions() {
        return List.copyOf(executions);
    }

    List<Write> writes() {
        return jdbi.withHandle(handle -> handle.createQuery("SELECT * FROM %s.ledger ORDER BY place".formatted(schema))
                .map((row, context) -> new Write(
                        row.getLong("place"),
                        row.getLong("task_id"),
                        Write.Type.valueOf(row.getString("type")),
                        row.getLong("serial"),
                        row.getString("batch")))
                .list());
    }

    void clear() {
        receipts.clear();
        executions.clear();
        jdbi.useHandle(handle -> handle.execute("DELETE FROM %s.ledger".formatted(schema)));
    }

    @Override
    public String toString() {
        return Stream.of(receipts(), executions(), writes())
                .flatMap(List::stream)
                .map(Object::toString)
                .collect(Collectors.joining("\n"));
    }
}
