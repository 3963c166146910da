package dev.cordon.console.cli.admin;

import dev.cordon.BatchStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.AdminActions;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.Formats;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cancel-batch", description = "Close a batch, and cancel its unfinished tasks.")
public final class CancelBatchCommand extends QueueCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    public CancelBatchCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) throws IOException {
        BatchStatus batch = queue.batches().find(name).orElseThrow(() -> NotFoundException.batch(name));
        String change = "cancel batch %s, with %s"
                .formatted(Formats.quoted(name), Formats.count(batch.unfinished(), "unfinished task"));
        if (batch.endedAt().isEmpty() && !yes && !confirm(change, AdminActions.CANCEL_BATCH_EFFECT)) {
            return ExitStatus.PROBLEM;
        }
        return printMessage(new AdminActions(queue).cancelBatch(name));
    }
}
