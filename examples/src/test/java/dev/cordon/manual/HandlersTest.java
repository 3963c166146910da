package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Run;
import dev.cordon.SizeCap;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.testkit.Crash;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** For docs/handlers.md. */
class HandlersTest extends Snippets {
    record Export(int pages) {}

    record Payment(long cents) {}

    static final TaskKind<Payment> CHARGE = TaskKind.of("charge", Payment.class).atMostOnce();

    static final TaskKind<Payment> REFUND = TaskKind.of("refund", Payment.class)
            .circuitBreaker(CircuitBreakerConfig.custom()
                    .slidingWindowSize(20)
                    .waitDurationInOpenState(Duration.ofSeconds(30))
                    .build());

    private final List<Integer> written = new ArrayList<>();

    @Test
    void aRunResumesAtTheLastCheckpoint() {
        TaskKind<Export> kind = TaskKind.of("export", Export.class);
        queue.enqueue(kind.task(new Export(4)));
        queue.worker().handle(kind, this::export).start();

        test.advance(Duration.ofMinutes(1));

        assertThat(written).containsExactly(0, 1, 2, 2, 3);
    }

    void export(Export export, Run run) {
        int from = run.lastCheckpoint(Integer.class).orElse(0);
        for (int page = from; page < export.pages(); page++) {
            writePage(page);
            run.checkpoint(page + 1); // stored at once
            run.progress(page + 1, export.pages()); // stored once a heartbeat, and shown in TaskStatus
        }
    }

    private void writePage(int page) {
        written.add(page);
        if (written.size() == 3) {
            Crash.now();
        }
    }

    @Test
    void aChargeThatADeathCutOffIsNotRepeated() {
        long id = queue.enqueue(CHARGE.task(new Payment(100))).id();
        queue.worker().handle(CHARGE, (payment, run) -> Crash.now()).start();

        test.advance(Duration.ofHours(1));

        assertThat(test.assertThat(id).is(TaskState.FAILED).status().outcomeUnknown())
                .isTrue();
        assertThat(queue.deaths()).hasSize(1);
    }

    record Bank(DataSource pool, Accounts accounts) {
        void credit(Payment payment, Run run) throws SQLException {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                try {
                    accounts.credit(connection, payment);
                    run.within(connection).complete();
                    connection.commit();
                } finally {
                    connection.rollback(); // does nothing after a commit; some pools do not roll back on close
                }
            }
        }
    }

    interface Accounts {
        void credit(Connection connection, Payment payment);
    }

    @SuppressWarnings("UnusedVariable")
    void capping(HttpClient client, HttpRequest request, InputStream in, URLConnection urlConnection)
            throws IOException, InterruptedException {
        SizeCap cap = SizeCap.defaults(); // 5 MiB, or SizeCap.of(bytes)
        HttpResponse<String> page = client.send(request, cap.body(BodyHandlers.ofString()));
        InputStream text = cap.stream(new GZIPInputStream(in)); // cap after decompressing
        InputStream body = cap.stream(urlConnection.getInputStream(), urlConnection.getContentLengthLong());
    }
}
