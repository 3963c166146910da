package dev.cordon.console.cli.query;

import dev.cordon.WorkQueue;
import dev.cordon.WorkerNotice;
import dev.cordon.WorkerStatus;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "workers", description = "List the workers.")
public final class ListWorkersCommand extends QueueCommand {
    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(10_000, 10_000);

    public ListWorkersCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        ListPage<WorkerStatus> page = paging.read(limit, paging.search().workers(queue.workers()));
        printList(page.items(), paging.emptyMessage(page, "No worker is running."), workers -> {
            Instant now = queue.overview().takenAt();
            return new TextTable<>(workers)
                    .text("NAME", WorkerStatus::name)
                    .text("HOST", WorkerStatus::host)
                    .numeric("PID", WorkerStatus::pid)
                    .text("STARTED", worker -> Formats.relative(worker.startedAt(), now))
                    .text("HEARTBEAT", worker -> Formats.relative(worker.lastHeartbeat(), now))
                    .numeric("HEAP", worker -> Formats.heap(worker.heapUsed(), worker.heapMax()))
                    .text("QUEUES", worker -> String.join(",", worker.queues()))
                    .text("KINDS", worker -> String.join(",", worker.kinds()))
                    .text("STUCK RUNS", worker -> worker.stuckRuns() > 0 ? Formats.number(worker.stuckRuns()) : "")
                    .text(
                            "WITHHELD SLOTS",
                            worker -> worker.withheldSlots() > 0 ? Formats.number(worker.withheldSlots()) : "")
                    .text("NOTE", ListWorkersCommand::notes);
        });
        PageOptions.printPosition(terminal, page);
        return ExitStatus.OK;
    }

    private static String notes(WorkerStatus worker) {
        return Stream.concat(
                        Stream.of(worker.silent() ? "silent" : "", worker.isolating() ? "isolating a suspect" : ""),
                        worker.notices().stream().map(WorkerNotice::message))
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining("; "));
    }
}
