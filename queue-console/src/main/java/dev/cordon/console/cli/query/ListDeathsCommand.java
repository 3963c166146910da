package dev.cordon.console.cli.query;

import dev.cordon.Death;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.DeathMatrix;
import dev.cordon.console.operations.query.ListPage;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "deaths", description = "List the deaths of workers, and the task that they share.")
public final class ListDeathsCommand extends QueueCommand {
    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(20, 1000);

    public ListDeathsCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        ListPage<Death> page = paging.read(limit, paging.search().deaths(queue.deaths(Long.MAX_VALUE, Death.KEPT)));
        DeathMatrix matrix = DeathMatrix.of(page);
        List<Death> deaths = matrix.deaths();
        root.report(deaths, () -> {
            if (deaths.isEmpty()) {
                terminal.println(paging.emptyMessage(page, "No worker has died."));
            } else {
                CommonTables.deaths(deaths, queue.overview().takenAt()).print(terminal, 0);
                terminal.printHeading(matrix.summary());
            }
        });
        PageOptions.printPosition(terminal, page);
        return ExitStatus.OK;
    }
}
