package dev.cordon.console.cli.query;

import dev.cordon.Death;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.DeathMatrix;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "deaths", description = "List the deaths of workers, and the task that they share.")
public final class ListDeathsCommand extends QueueCommand {
    @Mixin
    private LimitOption limit = new LimitOption(20, 1000);

    public ListDeathsCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        DeathMatrix matrix = DeathMatrix.of(queue.deaths(), limit.rows());
        List<Death> deaths = matrix.deaths();
        root.report(deaths, () -> {
            if (deaths.isEmpty()) {
                terminal.println("No worker has died.");
            } else {
                CommonTables.deaths(deaths, queue.overview().takenAt()).print(terminal, 0);
                terminal.printHeading(matrix.summary());
            }
        });
        return ExitStatus.OK;
    }
}
