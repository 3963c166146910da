package dev.cordon.console.cli.shared;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that select tasks by kind and queue. */
public final class KindAndQueueOptions {
    @Option(
            names = {"-k", "--kind"},
            paramLabel = "NAME",
            description = "Only tasks of this kind.")
    private @Nullable String kind;

    @Option(
            names = {"-q", "--queue"},
            paramLabel = "NAME",
            description = "Only tasks in this queue.")
    private @Nullable String queue;

    public @Nullable String kind() {
        return kind;
    }

    public @Nullable String queue() {
        return queue;
    }
}
