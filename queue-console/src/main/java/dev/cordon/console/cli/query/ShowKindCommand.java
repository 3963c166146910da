package dev.cordon.console.cli.query;

import dev.cordon.KindStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.kind.KindDetail;
import dev.cordon.console.operations.kind.KindSummary;
import dev.cordon.console.operations.kind.KindText;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "kind", description = "Show a kind's rate, run times, commonest errors and settings.")
public final class ShowKindCommand extends QueueCommand {
    @Parameters(paramLabel = "NAME", description = "The kind.")
    private String name = "";

    @Option(names = "--window", paramLabel = "TIME", description = "How far back to count runs, up to 2h. Default: 5m")
    private Duration window = KindDetail.DEFAULT_WINDOW;

    public ShowKindCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        KindDetail detail = KindDetail.read(queue, queue.overview(), name, window);
        root.report(detail, () -> print(detail));
        return ExitStatus.OK;
    }

    private void print(KindDetail detail) {
        KindSummary kind = detail.kind();
        terminal.println("Kind %s: %s".formatted(kind.name(), String.join(", ", kind.labels())));
        terminal.printHeading("Runs in the last " + Formats.duration(window));
        KindText.activity(detail.activity()).forEach(this::printFact);

        terminal.printHeading("Commonest errors");
        if (!detail.errors().isEmpty()) {
            new TextTable<>(detail.errors())
                    .text("KEY", KindDetail.Cause::key)
                    .numeric("TASKS", cause -> Formats.number(cause.tasks()))
                    .text("STATE", cause -> Formats.label(cause.state()))
                    .text("CAUSE", KindDetail.Cause::pattern)
                    .print(terminal, 2);
        }
        terminal.printIndented(2, (detail.errors().isEmpty() ? "None found. " : "") + detail.errorScope());

        terminal.printHeading("Settings");
        KindText.settingsNote(kind).ifPresent(note -> terminal.printIndented(2, note));
        kind.status()
                .ifPresent(status -> Stream.of(KindStatus.Setting.values())
                        .forEach(setting -> printFact(KindText.label(setting), KindText.value(status, setting))));
    }

    private void printFact(String label, String value) {
        terminal.println("  %-24s%s".formatted(label, value));
    }
}
