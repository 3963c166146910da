package dev.cordon.examples.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Backoff;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.WorkQueue;
import dev.cordon.examples.audit.Catalogue.Product;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class AuditTest {
    private static final Product BOLT = new Product("Bolt", 10);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final WorkQueue queue =
            PostgresQueue.builder(database.jdbcUrl()).schema(schema).build();
    private final Jdbi jdbi = Jdbi.create(() -> {
        var connection = database.dataSource().getConnection();
        connection.setSchema(schema);
        return connection;
    });
    private final Catalogues catalogues = new Catalogues(jdbi, queue);
    private final AuditLog log = new AuditLog(jdbi);

    @BeforeEach
    void addACatalogue() throws IOException {
        catalogues.createTable();
        log.createTable();
        catalogues.add("spring", new Catalogue("None", Map.of("bolt", BOLT)));
    }

    @AfterEach
    void closeTheQueue() {
        queue.close();
    }

    @Test
    void addedRemovedAndChangedFieldsAreLogged() throws Exception {
        assertThat(audit(before -> new Catalogue("A\0B", Map.of("nut", new Product("Nut", 5)))))
                .containsExactlyInAnyOrder(
                        new Change("/terms", "\"None\"", "\"A\\u0000B\""),
                        new Change("/products/bolt", "{\"description\":\"Bolt\",\"priceInCents\":10}", null),
                        new Change("/products/nut", null, "{\"description\":\"Nut\",\"priceInCents\":5}"));
    }

    @Test
    void aHugeValueIsLoggedAsItsSizeAndHash() throws Exception {
        assertThat(audit(before -> before.withTerms("x".repeat(1_000_000))))
                .containsExactly(new Change(
                        "/terms",
                        "\"None\"",
                        "1000002 bytes, sha256:c63b4f01feb6c12f81304dead94d8a0e9b1a0445d4ff3fb56583b18990ac7331"));
    }

    @Test
    void theLargestValuesInTheMostFieldsStillFitUnderTheCap() throws Exception {
        // With its own quotes and escaped once, each is exactly the limit; the payload escapes it again.
        int length = Change.MAX_VALUE_BYTES / 2 - 1;
        catalogues.edit("spring", "ada", before -> manyProducts("\"".repeat(length)));
        catalogues.edit("spring", "ada", before -> manyProducts("\\".repeat(length)));
        queue.worker().handle(AuditEntry.KIND, log).runUntilIdle();

        assertThat(log.changes("catalogue/spring", 2))
                .hasSize(250)
                .allSatisfy(change -> assertThat(change.after()).hasSize(Change.MAX_VALUE_BYTES));
    }

    @Test
    void anEditWhoseEntryIsOverTheCapIsRolledBack() throws Exception {
        var hugeKey = new Catalogue("Changed", Map.of("k".repeat(300_000), BOLT));

        assertThatThrownBy(() -> catalogues.edit("spring", "ada", before -> hugeKey))
                .isInstanceOf(PayloadTooLargeException.class);

        assertThat(queue.tasks().count()).isZero();
        assertThat(audit(before -> before.withTerms("Net")))
                .containsExactly(new Change("/terms", "\"None\"", "\"Net\""));
    }

    @Test
    void anEditThatChangesNothingIsNotLogged() throws IOException {
        assertThat(catalogues.edit("spring", "ada", before -> before)).isEmpty();
    }

    @Test
    void aTaskThatRunsTwiceIsStoredOnce() throws Exception {
        long id = catalogues
                .edit("spring", "ada", before -> before.withTerms("Net"))
                .get(0)
                .id();

        var report = queue.worker()
                .handle(AuditEntry.KIND.backoff(Backoff.fixed(Duration.ofMillis(1))), (entry, run) -> {
                    log.handle(entry, run);
                    if (run.attempt() == 1) {
                        throw new IOException("Stored, but not acknowledged");
                    }
                })
                .runUntilIdle();

        assertThat(report.succeeded()).isOne();
        assertThat(queue.find(id).orElseThrow().attempts()).isEqualTo(2);
        assertThat(log.changes("catalogue/spring", 1)).hasSize(1);
    }

    private List<Change> audit(UnaryOperator<Catalogue> firstEdit) throws Exception {
        catalogues.edit("spring", "ada", firstEdit);
        queue.worker().handle(AuditEntry.KIND, log).runUntilIdle();
        return log.changes("catalogue/spring", 1);
    }

    private static Catalogue manyProducts(String description) {
        Map<String, Product> products = new HashMap<>();
        for (int i = 0; i < 250; i++) {
            products.put("part-" + i, new Product(description, 1));
        }
        return new Catalogue("None", products);
    }
}
