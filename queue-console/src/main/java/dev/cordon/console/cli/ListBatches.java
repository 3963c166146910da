package dev.cordon.console.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.cordon.BatchStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.NotFound;
import dev.cordon.console.desk.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "batches", description = "List the newest batches, or show one.")
final class ListBatches extends QueueCommand {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only this batch.")
    private @Nullable String name;

    @Mixin
    private Limit limit = new Limit(20, 10_000);

    /** With what a status only computes. */
    record Row(String state, long unfinished, @JsonUnwrapped BatchStatus batch) {}

    ListBatches(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        String wanted = name;
        List<BatchStatus> batches = wanted == null
                ? queue.batches().list(limit.rows())
                : List.of(queue.batches().find(wanted).orElseThrow(() -> NotFound.batch(wanted)));
        List<Row> rows = batches.stream()
                .map(batch -> new Row(Words.word(batch.state()), batch.unfinished(), batch))
                .toList();
        return list(
                rows,
                "No batches.",
                unused -> new Table<>(batches)
                        .text("NAME", BatchStatus::name)
                        .text("STATE", Words::state)
                        .figure("TASKS", batch -> Words.number(batch.total()))
                        .figure("SUCCEEDED", batch -> Words.number(batch.succeeded()))
                        .figure("FAILED", batch -> Words.number(batch.failed()))
                        .figure("CANCELLED", batch -> Words.number(batch.cancelled()))
                        .figure("UNFINISHED", batch -> Words.number(batch.unfinished()))
                        .figure("QUARANTINED", batch -> Words.number(batch.quarantined()))
                        .text("CREATED", batch -> Words.stamp(batch.createdAt()))
                        .optional(
                                "FOLLOW-UP",
                                batch -> batch.followUp().map(task -> task.id() + ", " + Words.word(task.state()))));
    }
}
