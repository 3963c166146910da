package dev.cordon.console.cli;

import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Words;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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
    final <T> int list(List<T> rows, String none, Function<List<T>, Table<?>> table) {
        cordon.report(rows, () -> {
            if (rows.isEmpty()) {
                terminal.say(none);
            } else {
                table.apply(rows).print(terminal, 0);
            }
        });
        return Cordon.OK;
    }

    final int tell(String outcome) {
        cordon.report(Map.of("message", outcome), () -> terminal.say(outcome));
        return Cordon.OK;
    }

    /** Asks whether to do a deed, such as "delete 3 tasks". With nobody there to ask, that is an error. */
    final boolean confirmed(String deed, String effect) throws IOException {
        if (!terminal.isInteractive()) {
            throw new IllegalArgumentException("This would %s. Pass --yes to go ahead.".formatted(deed));
        }
        terminal.warn(effect);
        boolean agreed = terminal.confirm(Words.capital(deed) + "?");
        if (!agreed) {
            terminal.warn("Nothing changed.");
        }
        return agreed;
    }
}
