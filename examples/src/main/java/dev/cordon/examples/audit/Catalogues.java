package dev.cordon.examples.audit;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.Enqueued;
import dev.cordon.WorkQueue;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The publisher. A change and its audit entries commit together or not at all. */
public final class Catalogues {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Jdbi jdbi;
    private final WorkQueue queue;

    public Catalogues(Jdbi jdbi, WorkQueue queue) {
        this.jdbi = jdbi;
        this.queue = queue;
    }

    public void createTable() {
        jdbi.useHandle(handle -> handle.execute("""
                CREATE TABLE IF NOT EXISTS catalogue (
                    id text PRIMARY KEY, revision bigint NOT NULL DEFAULT 0, body text NOT NULL)"""));
    }

    /** Stores revision 0, from which the audit log starts. */
    public void add(String id, Catalogue catalogue) throws IOException {
        String body = JSON.writeValueAsString(catalogue);
        jdbi.useHandle(handle -> handle.execute("INSERT INTO catalogue (id, body) VALUES (?, ?)", id, body));
    }

    /**
     * Changes a catalogue.
     *
     * @return the audit tasks; none if the edit changed nothing
     * @throws dev.cordon.PayloadTooLargeException if an entry is over the kind's cap; the change is then rolled back
     */
    public List<Enqueued> edit(String id, String actor, UnaryOperator<Catalogue> edit) throws IOException {
        return jdbi.inTransaction(handle -> {
            Catalogue before = lock(handle, id);
            Catalogue after = edit.apply(before);
            List<Change> changes = Change.between(JSON.valueToTree(before), JSON.valueToTree(after));
            if (changes.isEmpty()) {
                return List.of();
            }
            long revision = save(handle, id, after);
            return queue.within(handle.getConnection())
                    .enqueueAll(AuditEntry.tasks("catalogue/" + id, revision, actor, changes));
        });
    }

    private static Catalogue lock(Handle handle, String id) throws IOException {
        String body = handle.select("SELECT body FROM catalogue WHERE id = ? FOR UPDATE", id)
                .mapTo(String.class)
                .findOne()
                .orElseThrow(() -> new IllegalArgumentException("There is no catalogue \"" + id + "\"."));
        return JSON.readValue(body, Catalogue.class);
    }

    private static long save(Handle handle, String id, Catalogue catalogue) throws IOException {
        return handle.createQuery(
                        "UPDATE catalogue SET body = :body, revision = revision + 1 WHERE id = :id RETURNING revision")
                .bind("body", JSON.writeValueAsString(catalogue))
                .bind("id", id)
                .mapTo(Long.class)
                .one();
    }
}
