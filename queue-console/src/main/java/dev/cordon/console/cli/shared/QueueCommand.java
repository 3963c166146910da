package dev.cordon.console.cli.shared;

import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.Terminal;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.text.Formats;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** The base class of commands that open a queue whose schema is already installed. */
public abstract class QueueCommand implements Callable<Integer> {
    protected final RootCommand root;
    protected final Terminal terminal;

    protected QueueCommand(RootCommand root) {
        this.root = root;
        this.terminal = root.terminal;
    }

    @Override
    public final Integer call() throws IOException {
        try (WorkQueue queue = root.queueBuilder().build()) {
            return run(queue);
        }
    }

    /** Returns the exit code. */
    protected abstract int run(WorkQueue queue) throws IOException;

    /** Prints a table of the rows, or says that there are none. */
    protected final <T> int printList(List<T> rows, String emptyMessage, Function<List<T>, TextTable<?>> table) {
        root.report(rows, () -> {
            if (rows.isEmpty()) {
                terminal.println(emptyMessage);
            } else {
                table.apply(rows).print(terminal, 0);
            }
        });
        return ExitStatus.OK;
    }

    protected final int printMessage(String message) {
        root.reportMessage(message);
        return ExitStatus.OK;
    }

    /** Asks the user to confirm a change, such as "delete 3 tasks". Throws if the terminal is not interactive. */
    protected final boolean confirm(String change, String effect) throws IOException {
        if (!terminal.isInteractive()) {
            throw new IllegalArgumentException("This would %s. Pass --yes to go ahead.".formatted(change));
        }
        terminal.warn(effect);
        boolean agreed = terminal.confirm(Formats.capitalize(change) + "?");
        if (!agreed) {
            terminal.warn("Nothing changed.");
        }
        return agreed;
    }
}
