package dev.cordon.console.cli.query;

import dev.cordon.Overview;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.operations.query.WorkloadSummary;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Count the tasks of each queue and kind.",
        footer = "%nSearch and paging apply to the table. The JSON has the whole overview.")
public final class StatusCommand extends QueueCommand {
    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(10_000, 10_000);

    public StatusCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        Overview overview = queue.overview();
        List<String> queues = queue.pauses().queues();
        List<String> kinds = queue.pauses().kinds();
        root.report(Map.of("overview", overview, "pausedQueues", queues, "pausedKinds", kinds), () -> {
            printWorkloads(overview);
            terminal.printHeading("%s, %s in the last hour. %s"
                    .formatted(
                            Formats.count(overview.liveWorkers(), "live worker"),
                            Formats.count(overview.recentDeaths(), "death"),
                            overview.isHealthy() ? "Healthy." : "There is trouble: run cordon doctor"));
            queues.forEach(
                    name -> terminal.println("Queue \"%1$s\" is paused: cordon resume queue %1$s".formatted(name)));
            kinds.forEach(name -> terminal.println("Kind \"%1$s\" is paused: cordon resume kind %1$s".formatted(name)));
        });
        return ExitStatus.OK;
    }

    private void printWorkloads(Overview overview) {
        ListPage<Workload> page = paging.read(limit, paging.search().workloads(overview));
        if (page.items().isEmpty()) {
            terminal.println(paging.emptyMessage(page, "No tasks."));
            return;
        }
        new TextTable<>(page.items())
                .text("QUEUE", Workload::queue)
                .text("KIND", Workload::kind)
                .numeric("READY", work -> Formats.taskCount(work.ready()))
                .numeric("DELAYED", work -> Formats.taskCount(work.delayed()))
                .numeric("RUNNING", work -> Formats.taskCount(work.running()))
                .numeric("QUARANTINED", work -> Formats.taskCount(work.quarantined()))
                .numeric("FAILED", work -> Formats.taskCount(work.failed()))
                .numeric("HISTORY", work -> Formats.taskCount(work.history()))
                .numeric("BYTES", work -> Formats.size(work.stored()))
                .optional("OLDEST DUE", work -> work.oldestDue().map(Formats::duration))
                .optional("LAST SUCCESS", work -> work.sinceLastSuccess().map(age -> Formats.duration(age) + " ago"))
                .numeric("WORKERS", Workload::workers)
                .optional("NOTE", work -> WorkloadSummary.blockedReason(overview, work))
                .print(terminal, 0);
        PageOptions.printPosition(terminal, page);
    }
}
