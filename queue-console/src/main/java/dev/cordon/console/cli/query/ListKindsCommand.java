package dev.cordon.console.cli.query;

import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.kind.KindSearch;
import dev.cordon.console.operations.kind.KindSummary;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.text.Formats;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "kinds", description = "List the kinds, with their states and counts.")
public final class ListKindsCommand extends QueueCommand {
    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(1000, 10_000);

    public ListKindsCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        ListPage<KindSummary> page =
                paging.read(limit, new KindSearch(paging.search()).kinds(KindSummary.all(queue, queue.overview())));
        printList(
                page.items(),
                paging.emptyMessage(page, "There are no kinds yet."),
                kinds -> new TextTable<>(kinds)
                        .text("KIND", KindSummary::name)
                        .text("STATE", kind -> String.join(", ", kind.labels()))
                        .numeric("WORKERS", KindSummary::workers)
                        .numeric("READY", kind -> Formats.taskCount(kind.ready()))
                        .numeric("RUNNING", kind -> Formats.taskCount(kind.running()))
                        .numeric("QUARANTINED", kind -> Formats.taskCount(kind.quarantined()))
                        .numeric("FAILED", kind -> Formats.taskCount(kind.failed())));
        PageOptions.printPosition(terminal, page);
        return ExitStatus.OK;
    }
}
