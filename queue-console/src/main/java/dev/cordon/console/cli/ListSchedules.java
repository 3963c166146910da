package dev.cordon.console.cli;

import dev.cordon.ScheduleStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Words;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "schedules", description = "List the schedules, by name.")
final class ListSchedules extends QueueCommand {
    @Mixin
    private Limit limit = new Limit(100, 10_000);

    @Option(names = "--after", paramLabel = "NAME", description = "The next page.")
    private String after = "";

    /** The timing is in words, since an interval and a delay would look alike in JSON. */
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

        static Row of(ScheduleStatus it) {
            return new Row(
                    it.name(),
                    Words.timing(it.schedule()),
                    it.kind(),
                    it.queue(),
                    it.paused(),
                    it.orphaned(),
                    it.lastFireTime(),
                    it.nextFireTime(),
                    it.tick());
        }
    }

    ListSchedules(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        List<Row> rows = queue.schedules().list(after, limit.rows()).stream()
                .map(Row::of)
                .toList();
        list(
                rows,
                "No schedules.",
                schedules -> new Table<>(schedules)
                        .text("NAME", Row::name)
                        .text("TIMING", Row::timing)
                        .text("KIND", Row::kind)
                        .text("QUEUE", Row::queue)
                        .optional("LAST", row -> row.lastFireTime().map(Words::stamp))
                        .optional(
                                "NEXT",
                                row -> row.paused() || row.orphaned()
                                        ? Optional.of(row.paused() ? "paused" : "orphaned")
                                        : row.nextFireTime().map(Words::stamp))
                        .text(
                                "TICK",
                                row -> row.tick().isPresent()
                                        ? Long.toString(row.tick().getAsLong())
                                        : ""));
        if (rows.size() == limit.rows()) {
            terminal.warn("For more, add --after with the last name.");
        }
        return Cordon.OK;
    }
}
