package dev.cordon.manual;

import dev.cordon.WorkQueue;
import dev.cordon.WorkReport;
import dev.cordon.postgres.PostgresQueue;
import java.util.stream.Stream;

/** For docs/getting-started.md. */
public class GreetAll {
    public static void main(String[] args) throws InterruptedException {
        WorkReport report;
        try (WorkQueue queue = PostgresQueue.builder(args[0]).build()) {
            queue.enqueueAll(Stream.of("Ada", "Grace", "Edsger")
                    .map(name -> Greeter.GREET.task(new Greeter.Greeting(name)))
                    .toList());
            report = queue.worker().handle(Greeter.GREET, Greeter::greet).runUntilIdle();
        }
        System.out.println(report.succeeded() + " greeted");
        System.exit(report.exitCode());
    }
}
