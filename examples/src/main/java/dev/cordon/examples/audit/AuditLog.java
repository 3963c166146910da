package dev.cordon.examples.audit;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.Handler;
import dev.cordon.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** The consumer. A task may run twice, so its id is the row's key and the second run changes nothing. */
public final class AuditLog implements Handler<AuditEntry> {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Jdbi jdbi;

    public AuditLog(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    public void createTable() {
        jdbi.useHandle(handle -> handle.execute("""
                CREATE TABLE IF NOT EXISTS audit_log (
                    idempotency_key uuid PRIMARY KEY,
                    subject text NOT NULL,
                    revision bigint NOT NULL,
                    part int NOT NULL,
                    actor text NOT NULL,
                    at timestamptz NOT NULL,
                    changes json NOT NULL,
                    UNIQUE (subject, revision, part))"""));
    }

    @Override
    public void handle(AuditEntry entry, Run run) throws IOException {
        String changes = JSON.writeValueAsString(entry.changes());
        jdbi.useHandle(handle -> handle.createUpdate("""
                        INSERT INTO audit_log (idempotency_key, subject, revision, part, actor, at, changes)
                        VALUES (CAST(:key AS uuid), :subject, :revision, :part, :actor, :at, CAST(:json AS json))
                        ON CONFLICT (idempotency_key) DO NOTHING""")
                .bindMethods(entry)
                .bind("key", run.idempotencyKey())
                .bind("json", changes)
                .execute());
    }

    /** What one revision changed. */
    public List<Change> changes(String subject, long revision) throws IOException {
        List<String> parts = jdbi.withHandle(handle -> handle.select(
                        "SELECT changes FROM audit_log WHERE subject = ? AND revision = ? ORDER BY part",
                        subject,
                        revision)
                .mapTo(String.class)
                .list());
        List<Change> changes = new ArrayList<>();
        for (String part : parts) {
            changes.addAll(List.of(JSON.readValue(part, Change[].class)));
        }
        return changes;
    }
}
