package dev.cordon.manual;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;

/** For docs/getting-started.md. */
public class Greeter {
    record Greeting(String name) {}

    static final TaskKind<Greeting> GREET = TaskKind.of("greet", Greeting.class);

    static void greet(Greeting greeting, Run run) {
        System.out.println("Hello, " + greeting.name() + "! This is attempt " + run.attempt() + ".");
    }

    public static void main(String[] args) {
        WorkQueue queue = PostgresQueue.builder(args[0]).build();
        queue.enqueue(GREET.task(new Greeting("Ada")));
        queue.worker().handle(GREET, Greeter::greet).start();
    }
}
