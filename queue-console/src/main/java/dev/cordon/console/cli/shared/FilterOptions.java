package dev.cordon.console.cli.shared;

import dev.cordon.TaskState;
import dev.cordon.console.operations.query.TaskQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that select tasks. */
public final class FilterOptions {
    @Option(
            names = {"-s", "--state"},
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            paramLabel = "STATE",
            description = "delayed, ready, running, quarantined, succeeded, failed or cancelled")
    private List<TaskState> states = new ArrayList<>();

    @Mixin
    private KindAndQueueOptions only = new KindAndQueueOptions();

    @Option(names = "--schedule", paramLabel = "NAME", description = "Only the ticks of this schedule.")
    private @Nullable String schedule;

    @Option(names = "--batch", paramLabel = "NAME", description = "Only the tasks of this batch.")
    private @Nullable String batch;

    @Option(names = "--flow-key", paramLabel = "KEY", description = "Only tasks with this flow key.")
    private @Nullable String flowKey;

    @Option(names = "--parent", paramLabel = "ID", description = "Only the children of this task.")
    private @Nullable Long parent;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "Only tasks with this in their key, their history or the start of their payload.")
    private @Nullable String text;

    @Option(names = "--suspects", description = "Only tasks that run alone because of their interruptions.")
    private boolean suspects;

    public TaskQuery query(List<Long> ids) {
        return new TaskQuery(
                ids, Set.copyOf(states), only.kind(), only.queue(), schedule, batch, flowKey, text, suspects, parent);
    }
}
