package dev.cordon.console.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Overview;
import dev.cordon.RawPayload;
import dev.cordon.TaskStatus;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.BlockingTasks;
import dev.cordon.console.operations.query.ShownValue;
import dev.cordon.console.operations.query.TaskDetail;
import dev.cordon.console.operations.query.TaskWork;
import dev.cordon.console.operations.query.TimelineEntry;
import dev.cordon.console.text.Formats;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "task", description = "Show a task: why it waits, its timeline, steps, payload and result.")
public final class ShowTaskCommand extends QueueCommand {
    private static final int SHOWN_BYTES = 8 << 10;
    private static final int ALL_BYTES = 256 << 20;

    @Parameters(paramLabel = "ID")
    private Long id = 0L;

    @Option(names = "--payload", description = "Print the whole payload, and nothing else.")
    private boolean payloadOnly;

    @Option(names = "--result", description = "Print the whole result, and nothing else.")
    private boolean resultOnly;

    @Option(names = "--step", paramLabel = "NAME", description = "Print the value of this step, and nothing else.")
    private @Nullable String step;

    @Option(names = "--traces", description = "Print every stack trace, and not the latest alone.")
    private boolean traces;

    public ShowTaskCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        if (Stream.of(payloadOnly, resultOnly, step != null)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new IllegalArgumentException("Give only one of --payload, --result and --step.");
        }
        TaskDetail detail = TaskDetail.of(queue, id, payloadOnly ? ALL_BYTES : SHOWN_BYTES);
        if (payloadOnly) {
            printValue("payload", Optional.of(detail.payload()));
        } else if (resultOnly) {
            printValue("result", TaskWork.result(queue, detail.task()));
        } else if (step != null) {
            printValue("value of step " + Formats.quoted(step), TaskWork.stepValue(queue, id, step));
        } else {
            TaskWork work = TaskWork.of(queue, detail.task());
            Map<String, Object> data = Map.of(
                    "task",
                    detail.task(),
                    "history",
                    detail.history(),
                    "deaths",
                    detail.deaths(),
                    "payload",
                    detail.payload().text(),
                    "payloadCutOff",
                    detail.isPayloadTruncated(),
                    "whyWaiting",
                    work.reasons(),
                    "steps",
                    work.steps(),
                    "unreadSignals",
                    work.unreadSignals(),
                    "children",
                    work.children(),
                    "result",
                    work.result().map(RawPayload::text));
            root.report(data, () -> print(queue, detail, work));
        }
        return ExitStatus.OK;
    }

    private void printValue(String what, Optional<RawPayload> value) {
        RawPayload payload = value.orElseThrow(() -> new IllegalArgumentException(
                "Task %s has no %s. See what it has with: cordon task %s".formatted(id, what, id)));
        String text = payload.text();
        if (Arrays.equals(text.getBytes(UTF_8), payload.bytes())) {
            // In JSON, the characters that this escapes occur only inside strings, where an escape means the same.
            terminal.printIndented(0, text);
        } else {
            terminal.warn("The %s is not UTF-8, so it is printed in Base64.".formatted(what));
            terminal.println(Base64.getEncoder().encodeToString(payload.bytes()));
        }
    }

    private void print(WorkQueue queue, TaskDetail detail, TaskWork work) {
        Overview overview = queue.overview();
        Instant now = overview.takenAt();
        TaskStatus task = detail.task();
        terminal.println("Task %s: %s".formatted(task.id(), Formats.label(task.state())));
        detail.facts(time -> "%s (%s)".formatted(Formats.timestamp(time), Formats.relative(time, now)))
                .forEach((name, value) -> terminal.println("  %-15s %s".formatted(name, value)));
        BlockingTasks.explain(overview, task).ifPresent(terminal::printHeading);

        printWork(work, now);
        terminal.printHeading("Timeline");
        Optional<TimelineEntry> latestTrace = detail.latestTrace();
        for (TimelineEntry entry : detail.timeline()) {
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
        printSection("payload", detail.shownPayload());
        work.result().ifPresent(result -> printSection("result", ShownValue.of(result, SHOWN_BYTES)));
    }

    private void printWork(TaskWork work, Instant now) {
        if (!work.reasons().isEmpty()) {
            terminal.printHeading("Why it waits");
            work.reasons()
                    .forEach(reason -> terminal.println("  " + reason.message()
                            + reason.until()
                                    .map(end -> " Ends %s.".formatted(Formats.relative(end, now)))
                                    .orElse("")
                            + reason.subject()
                                    .filter(subject -> subject.type() == WaitReason.Subject.Type.WORKER)
                                    .map(worker -> " The worker is %s.".formatted(worker.name()))
                                    .orElse("")));
        }
        work.describeUnreadSignals().ifPresent(terminal::println);
        if (!work.steps().isEmpty()) {
            terminal.printHeading("Steps");
            work.steps()
                    .forEach(each -> terminal.println("  %s  %-12s %s: %s"
                            .formatted(
                                    Formats.timestamp(each.startedAt()),
                                    Formats.label(each.state()),
                                    each.name(),
                                    TaskWork.describe(each))));
            if (work.steps().stream().anyMatch(TaskWork::hasValue)) {
                terminal.println("  For a value: cordon task %s --step NAME".formatted(id));
            }
        }
        if (!work.children().isEmpty()) {
            terminal.printHeading("Children");
            work.children()
                    .forEach((state, count) ->
                            terminal.println("  %-15s %s".formatted(Formats.label(state), Formats.number(count))));
            terminal.println("  For the list: cordon tasks --parent " + id);
        }
    }

    private void printSection(String what, ShownValue value) {
        terminal.printHeading(Formats.capitalize(what) + ", " + Formats.size(value.bytes()));
        terminal.printIndented(2, value.text());
        if (value.isTruncated()) {
            terminal.println("  Cut off here. For all of it: cordon task %s --%s".formatted(id, what));
        }
    }
}
