package dev.cordon.console.cli.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.cordon.BatchStatus;
import dev.cordon.SearchResult;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.BatchObstacle;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "batches", description = "List the newest batches, or show one.")
public final class ListBatchesCommand extends QueueCommand {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only this batch.")
    private @Nullable String name;

    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(20, 10_000);

    /** A batch's JSON, with the two values that {@link BatchStatus} computes and does not store. */
    record Row(String state, long unfinished, @JsonUnwrapped BatchStatus batch) {}

    public ListBatchesCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        String wanted = name;
        ListPage<BatchStatus> page = paging.read(
                limit,
                (skip, rows) -> wanted == null
                        ? queue.batches().search(paging.search().text(), skip, rows)
                        : SearchResult.of(
                                List.of(queue.batches()
                                        .find(wanted)
                                        .orElseThrow(() -> NotFoundException.batch(wanted))),
                                skip,
                                rows));
        List<BatchStatus> batches = page.items();
        List<Row> rows = batches.stream()
                .map(batch -> new Row(Formats.label(batch.state()), batch.unfinished(), batch))
                .toList();
        printList(
                rows,
                paging.emptyMessage(page, "No batches."),
                unused -> new TextTable<>(batches)
                        .text("NAME", BatchStatus::name)
                        .text("STATE", Formats::batchState)
                        .numeric("TASKS", batch -> Formats.number(batch.total()))
                        .numeric("SUCCEEDED", batch -> Formats.number(batch.succeeded()))
                        .numeric("FAILED", batch -> Formats.number(batch.failed()))
                        .numeric("CANCELLED", batch -> Formats.number(batch.cancelled()))
                        .numeric("UNFINISHED", batch -> Formats.number(batch.unfinished()))
                        .numeric("QUARANTINED", batch -> Formats.number(batch.quarantined()))
                        .text("CREATED", batch -> Formats.timestamp(batch.createdAt()))
                        .optional(
                                "FOLLOW-UP",
                                batch -> batch.followUp().map(task -> task.id() + ", " + Formats.label(task.state())))
                        .text("COUNTS", Formats::batchCounts)
                        .optional(
                                "STUCK AT",
                                batch -> BatchObstacle.of(queue, batch).map(ListBatchesCommand::describe)));
        PageOptions.printPosition(terminal, page);
        return ExitStatus.OK;
    }

    private static String describe(BatchObstacle obstacle) {
        return "task %s: %s"
                .formatted(
                        obstacle.taskId(),
                        obstacle.reasons().stream().map(WaitReason::message).collect(Collectors.joining(" ")));
    }
}
