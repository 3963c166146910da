package dev.cordon.it.fault.support;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Every write about a task that the database accepted, in order, with the process that made it. Triggers write it, so
 * it commits, rolls back and fails over with the writes themselves, and does not depend on what a worker reports.
 */
public record DrillLedger(Jdbi jdbi) {
    private static final String INSTALL = """
            CREATE SCHEMA ledger;
            CREATE TABLE ledger.entry (
                place   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                task_id bigint NOT NULL,
                type    text   NOT NULL,
                process text   NOT NULL DEFAULT current_setting('application_name'),
                detail  jsonb  NOT NULL
            );
            CREATE FUNCTION ledger.enter() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO ledger.entry (task_id, type, detail) VALUES (NEW.task_id, TG_ARGV[0], to_jsonb(NEW));
                RETURN NULL;
            END $$;
            CREATE TRIGGER ledger AFTER INSERT ON cordon.running FOR EACH ROW EXECUTE FUNCTION ledger.enter('CLAIMED');
            CREATE TRIGGER ledger AFTER INSERT OR UPDATE ON cordon.checkpoint
                FOR EACH ROW EXECUTE FUNCTION ledger.enter('CHECKPOINT');
            CREATE TRIGGER ledger AFTER INSERT ON cordon.ended
                FOR EACH ROW WHEN (NEW.state = 'succeeded') EXECUTE FUNCTION ledger.enter('SUCCEEDED');
            CREATE TRIGGER ledger AFTER INSERT ON cordon.event
                FOR EACH ROW WHEN (NEW.type IN ('failed', 'timed_out')) EXECUTE FUNCTION ledger.enter('FAILED');
            CREATE TRIGGER ledger AFTER INSERT ON cordon.death_task
                FOR EACH ROW EXECUTE FUNCTION ledger.enter('INTERRUPTED');
            """;

    static DrillLedger install(String url) {
        DrillLedger ledger = new DrillLedger(Jdbi.create(url + "&prepareThreshold=0"));
        ledger.execute(INSTALL);
        return ledger;
    }

    static void writeEffect(Connection transaction, long task, String run) throws SQLException {
        try (PreparedStatement insert = transaction.prepareStatement(
                "INSERT INTO ledger.entry (task_id, type, detail) VALUES (?, 'EFFECT', to_jsonb(?::text))")) {
            insert.setLong(1, task);
            insert.setString(2, run);
            insert.execute();
        }
    }

    public void execute(String sql) {
        try (Handle handle = jdbi.open();
                Statement statement = handle.getConnection().createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The entries of each task, oldest first. */
    public Map<Long, List<LedgerEntry>> byTask() {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT task_id, type, process,
                               CASE type WHEN 'CLAIMED' THEN concat_ws('/',
                                             (SELECT convert_from(payload, 'UTF8')::json->>'serial' FROM cordon.task WHERE id = task_id),
                                             detail->>'attempts', detail->>'interruptions')
                                         WHEN 'CHECKPOINT' THEN btrim(convert_from((detail->>'state')::bytea, 'UTF8'), '"')
                                         WHEN 'EFFECT' THEN detail->>0
                                         ELSE '' END AS run,
                               type = 'INTERRUPTED' AND (detail->>'alone')::boolean
                                   AND count(*) OVER (PARTITION BY detail->>'death_id') = 1 AS alone
                        FROM ledger.entry ORDER BY place
                        """)
                .map((row, context) -> new LedgerEntry(
                        row.getLong("task_id"),
                        LedgerEntry.Type.valueOf(row.getString("type")),
                        row.getString("process"),
                        row.getString("run"),
                        row.getBoolean("alone")))
                .collect(Collectors.groupingBy(LedgerEntry::task)));
    }
}
