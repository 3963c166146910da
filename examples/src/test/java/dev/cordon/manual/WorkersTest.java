package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Handler;
import dev.cordon.RunInterceptor;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkReport;
import dev.cordon.Worker;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** For docs/workers.md. */
class WorkersTest extends Snippets {
    interface ForTenant {
        String tenant();
    }

    record Invoice(String tenant) implements ForTenant {}

    static final TaskKind<Invoice> INVOICE = TaskKind.of("invoice", Invoice.class);
    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @Test
    void anInterceptorSetsTheTenantForTheHandler() {
        List<String> tenants = new ArrayList<>();
        Handler<Invoice> sendInvoice = (invoice, run) -> tenants.add(TENANT.get());
        queue.enqueue(INVOICE.task(new Invoice("acme")));

        RunInterceptor asTenant = (payload, run, next) -> {
            TENANT.set(payload instanceof ForTenant task ? task.tenant() : "nobody");
            try {
                next.proceed();
            } finally {
                TENANT.remove();
            }
        };
        queue.worker().intercept(asTenant).handle(INVOICE, sendInvoice).start();
        test.runDue();

        assertThat(tenants).containsExactly("acme");
    }

    @Test
    void aBatchJobPrintsWhatIsLeft() throws InterruptedException {
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        queue.enqueueBatch(Batch.named("crawl"), List.of(FETCH.task(homePage)));

        queue.worker()
                .handle(FETCH, handler)
                .runUntilEnded("crawl", batch -> out.println(batch.unfinished() + " left"));

        assertThat(printed.toString().lines()).startsWith("1 left").endsWith("0 left");
    }

    @Test
    void aWorkerServesTheQueueOfItsKindAndTheOneThatItNames() {
        queue.enqueue(FETCH.task(homePage));
        queue.enqueue(FETCH.task(homePage).queue("bulk"));
        long elsewhere = queue.enqueue(FETCH.task(homePage).queue("other")).id();

        Worker worker = queue.worker()
                .concurrency(8) // 8 at once in the queue of each handled kind
                .queue("bulk", 2) // and 2 at once in this queue
                .handle(FETCH, (fetch, run) -> crawler.visit(fetch.url()))
                .start();
        test.runDue();
        worker.close();

        assertThat(crawler.visited).hasSize(2);
        test.assertThat(elsewhere).is(TaskState.READY);
    }

    @SuppressWarnings("SystemExitOutsideMain")
    void batchJob() throws InterruptedException {
        WorkReport report = queue.worker().handle(FETCH, handler).runUntilIdle();
        System.exit(report.exitCode());
    }
}
