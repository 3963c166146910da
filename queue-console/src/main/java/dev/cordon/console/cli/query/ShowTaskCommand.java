package dev.cordon.console.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Overview;
import dev.cordon.RawPayload;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.BlockingTasks;
import dev.cordon.console.operations.query.TaskDetail;
import dev.cordon.console.operations.query.TimelineEntry;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "task", description = "Show a task, with its timeline and payload.")
public final class ShowTaskCommand extends QueueCommand {
    private static final int SHOWN_BYTES = 8 << 10;
    private static final int ALL_BYTES = 256 << 20;

    @Parameters(paramLabel = "ID")
    private Long id = 0L;

    @Option(names = "--payload", description = "Print the whole payload, and nothing else.")
    private boolean payloadOnly;

    @Option(names = "--traces", description = "Print every stack trace, and not the latest alone.")
    private boolean traces;

    public ShowTaskCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        TaskDetail detail = TaskDetail.of(queue, id, payloadOnly ? ALL_BYTES : SHOWN_BYTES);
        if (payloadOnly) {
            printPayload(detail.payload());
            return ExitStatus.OK;
        }
        Map<String, Object> data = Map.of(
                "task", detail.task(),
                "history", detail.history(),
                "deaths", detail.deaths(),
                "payload", detail.payload().text(),
                "payloadCutOff", detail.isPayloadTruncated());
        root.report(data, () -> print(queue, detail));
        return ExitStatus.OK;
    }

    private void printPayload(RawPayload payload) {
        String text = payload.text();
        if (Arrays.equals(text.getBytes(UTF_8), payload.bytes())) {
            // In JSON, the characters that this escapes occur only inside strings, where an escape means the same.
            terminal.printIndented(0, text);
        } else {
            terminal.warn("The payload is not UTF-8, so it is printed in Base64.");
            terminal.println(Base64.getEncoder().encodeToString(payload.bytes()));
        }
    }

    private void print(WorkQueue queue, TaskDetail detail) {
        Overview overview = queue.overview();
        Instant now = overview.takenAt();
        TaskStatus task = detail.task();
        terminal.println("Task %s: %s".formatted(task.id(), Formats.label(task.state())));
        detail.facts(time -> "%s (%s)".formatted(Formats.timestamp(time), Formats.relative(time, now)))
                .forEach((name, value) -> terminal.println("  %-15s %s".formatted(name, value)));
        BlockingTasks.explain(overview, task).ifPresent(terminal::printHeading);

        terminal.printHeading("Timeline");
        List<TimelineEntry> timeline = detail.timeline();
        Optional<TimelineEntry> latestTrace = timeline.stream()
                .filter(entry -> entry.stackTrace().isPresent())
                .reduce((earlier, later) -> later);
        for (TimelineEntry entry : timeline) {
            terminal.println("  %s  %-12s %s".formatted(Formats.timestamp(entry.at()), entry.label(), entry.message()));
            if (traces || latestTrace.equals(Optional.of(entry))) {
                entry.stackTrace().ifPresent(trace -> terminal.printIndented(6, trace));
            }
        }
        if (!detail.deaths().isEmpty()) {
            terminal.printHeading("Deaths that it was in");
            CommonTables.deaths(detail.deaths().stream().limit(10).toList(), now)
                    .print(terminal, 2);
        }
        terminal.printHeading("Payload, " + Formats.size(task.payloadBytes()));
        terminal.printIndented(2, detail.payloadText());
        if (detail.isPayloadTruncated()) {
            terminal.println("  Cut off here. For all of it: cordon task %s --payload".formatted(task.id()));
        }
    }
}
