package dev.cordon.console.cli.query;

import dev.cordon.ScheduleStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.FailedTicks;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "schedules", description = "List the schedules, by name.")
public final class ListSchedulesCommand extends QueueCommand {
    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(100, 10_000);

    @Option(names = "--after", paramLabel = "NAME", description = "Only those whose names come after this one.")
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
        if (after.isEmpty()) {
            ListPage<ScheduleStatus> page = paging.read(
                    limit,
                    (skip, rows) -> queue.schedules().search(paging.search().text(), skip, rows));
            print(queue, page.items(), paging.emptyMessage(page, "No schedules."));
            PageOptions.printPosition(terminal, page);
        } else {
            printAfter(queue);
        }
        return ExitStatus.OK;
    }

    private void printAfter(WorkQueue queue) {
        if (paging.isGiven()) {
            throw new IllegalArgumentException(
                    "--after does not go with --search or --skip. Page with --skip instead.");
        }
        List<ScheduleStatus> schedules = queue.schedules().list(after, limit.rows());
        print(queue, schedules, "No schedule comes after that name.");
        if (schedules.size() == limit.rows()) {
            terminal.warn("For more, add --after with the last name.");
        }
    }

    private void print(WorkQueue queue, List<ScheduleStatus> statuses, String emptyMessage) {
        Map<String, Long> failed = FailedTicks.of(queue);
        printList(
                statuses.stream().map(Row::of).toList(),
                emptyMessage,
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
                                        : "")
                        .optional(
                                "FAILED TICK",
                                row -> Optional.ofNullable(failed.get(row.name()))
                                        .map(Object::toString)));
    }
}
