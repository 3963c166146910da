package example.testkit;

import dev.cordon.TaskKind;
import dev.cordon.testkit.TestQueue;

public final class Main {
    public static void main(String[] args) {
        TaskKind<String> kind = TaskKind.of("text", String.class);
        try (TestQueue queue = TestQueue.inMemory()) {
            queue.worker().handle(kind, (text, run) -> System.out.println("ran: " + text)).start();
            queue.enqueue(kind.task("tea"));
            queue.runDue();
        }
    }
}
