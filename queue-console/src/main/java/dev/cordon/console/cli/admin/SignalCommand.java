package dev.cordon.console.cli.admin;

import dev.cordon.WorkQueue;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.SignalSender;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Sends a signal to a task. */
@Command(name = "signal", description = "Send a signal to a task.")
public final class SignalCommand extends QueueCommand {
    @Parameters(index = "0", paramLabel = "ID")
    private Long id = 0L;

    @Parameters(
            index = "1",
            paramLabel = "NAME",
            description = "The signal's name. `cordon task ID` shows what a task waits for.")
    private String name = "";

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "JSON",
            description = "Its value. Plain words are sent as a string, and no value as {}.")
    private String value = "";

    public SignalCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        return printMessage(SignalSender.send(queue, id, name, value));
    }
}
