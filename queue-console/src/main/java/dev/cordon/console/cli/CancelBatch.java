package dev.cordon.console.cli;

import dev.cordon.BatchStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Action;
import dev.cordon.console.desk.Errands;
import dev.cordon.console.desk.NotFound;
import dev.cordon.console.desk.Words;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cancel-batch", description = "Close a batch, and cancel its unfinished tasks.")
final class CancelBatch extends QueueCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    CancelBatch(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) throws IOException {
        BatchStatus batch = queue.batches().find(name).orElseThrow(() -> NotFound.batch(name));
        String deed = "cancel batch %s, with %s"
                .formatted(Words.quoted(name), Words.count(batch.unfinished(), "unfinished task"));
        if (batch.endedAt().isEmpty() && !yes && !confirmed(deed, Action.CANCEL.effect())) {
            return Cordon.TROUBLE;
        }
        return tell(new Errands(queue).cancelBatch(name));
    }
}
