package dev.cordon.console.cli;

import dev.cordon.WorkQueue;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** A command on a queue whose schema is installed. */
abstract class QueueCommand implements Callable<Integer> {
    final Cordon cordon;
    final Terminal terminal;

    QueueCommand(Cordon cordon) {
        this.cordon = cordon;
        this.terminal = cordon.terminal;
    }

    @Override
    public final Integer call() throws IOException {
        try (WorkQueue queue = cordon.builder().build()) {
            return run(queue);
        }
    }

    /** Returns the exit code. */
    abstract int run(WorkQueue queue) throws IOException;

    /** Prints a table of the rows, or says that there are none. */
    final <T> int list(List<T> rows, String none, Function<List<T>, Table<T>> table) {
        cordon.report(rows, () -> {
            if (rows.isEmpty()) {
                terminal.say(none);
            } else {
                table.apply(rows).print(terminal, 0);
            }
        });
        return Cordon.OK;
    }

    static int limit(int limit, int max) {
        if (limit < 1 || limit > max) {
            throw new IllegalArgumentException("--limit is %d; it must be from 1 to %d.".formatted(limit, max));
        }
        return limit;
    }
}
