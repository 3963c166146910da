package dev.cordon.console.cli.query;

import dev.cordon.ScheduleStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "schedules", description = "List the schedules, by name.")
public final class ListSchedulesCommand extends QueueCommand {
    @Mixin
    private LimitOption limit = new LimitOption(100, 10_000);

    @Option(names = "--after", paramLabel = "NAME", description = "The next page.")
    private String after = "";

    /** A schedule's JSON. The timing is text, since an interval and a delay would otherwise look the same. */
    record Row(
            String name,
            String timing,
            String kind,
            String queue,
            boolean paused,
            boolean orphaned,
            Optional<Instant> lastFireTime,
            Optional<Instant> nextFireTime,
            OptionalLong tick) {

        static Row of(ScheduleStatus status) {
            return new Row(
                    status.name(),
                    Formats.timing(status.schedule()),
                    status.kind(),
                    status.queue(),
                    status.paused(),
                    status.orphaned(),
                    status.lastFireTime(),
                    status.nextFireTime(),
                    status.tick());
        }
    }

    public ListSchedulesCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        List<Row> rows = queue.schedules().list(after, limit.rows()).stream()
                .map(Row::of)
                .toList();
        printList(
                rows,
                "No schedules.",
                schedules -> new TextTable<>(schedules)
                        .text("NAME", Row::name)
                        .text("TIMING", Row::timing)
                        .text("KIND", Row::kind)
                        .text("QUEUE", Row::queue)
                        .optional("LAST", row -> row.lastFireTime().map(Formats::timestamp))
                        .optional(
                                "NEXT",
                                row -> row.paused() || row.orphaned()
                                        ? Optional.of(row.paused() ? "paused" : "orphaned")
                                        : row.nextFireTime().map(Formats::timestamp))
                        .text(
                                "TICK",
                                row -> row.tick().isPresent()
                                        ? Long.toString(row.tick().getAsLong())
                                        : ""));
        if (rows.size() == limit.rows()) {
            terminal.warn("For more, add --after with the last name.");
        }
        return ExitStatus.OK;
    }
}
