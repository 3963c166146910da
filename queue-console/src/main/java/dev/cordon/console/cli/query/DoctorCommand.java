package dev.cordon.console.cli.query;

import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.OptionalLong;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description = "Say what is wrong, and what to run next.",
        footer = "%nExits with 0 if the queue is healthy, 1 if there is trouble, and 2 if it cannot read the queue.")
public final class DoctorCommand extends QueueCommand {
    private static final int MARGIN = 9;

    public DoctorCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        DoctorReport report = DoctorReport.of(queue);
        root.report(report, () -> {
            printFindings(report);
            printDeaths(queue, report);
            printTasks(queue, report, "Suspects, which run alone", report.suspects());
            printTasks(queue, report, "In quarantine", report.quarantined());
            printTasks(queue, report, "Blocking the later tasks of their flow keys", report.blockers());
            printTasks(queue, report, "Running longest", report.longestRunning());
            report.heaviestQueue().ifPresent(size -> printLargest(queue, report, size));
        });
        return report.healthy() ? ExitStatus.OK : ExitStatus.PROBLEM;
    }

    private void printFindings(DoctorReport report) {
        if (report.healthy()) {
            terminal.println("HEALTHY  Nothing needs attention.");
        }
        for (DoctorReport.FindingRow finding : report.findings()) {
            terminal.println(("%-" + MARGIN + "s%s").formatted(finding.severity(), finding.message()));
            terminal.printIndented(MARGIN, finding.advice());
            finding.command().ifPresent(command -> terminal.printIndented(MARGIN, "$ " + command));
        }
    }

    private void printDeaths(WorkQueue queue, DoctorReport report) {
        if (report.deaths().isEmpty()) {
            return;
        }
        terminal.printHeading("Recent deaths");
        CommonTables.deaths(report.deaths(), report.takenAt()).print(terminal, 2);
        terminal.println("");
        terminal.printIndented(2, report.verdict().orElseThrow());
        report.likelyKiller().flatMap(killer -> queue.find(killer.id())).ifPresent(task -> {
            terminal.printIndented(2, "Its state is now: " + Formats.label(task.state()) + ".");
            terminal.printIndented(2, "$ cordon task " + task.id());
            if (task.state() == TaskState.QUARANTINED) {
                terminal.printIndented(2, "$ cordon release %s    # once the cause is fixed".formatted(task.id()));
            }
        });
    }

    private void printLargest(WorkQueue queue, DoctorReport report, DoctorReport.QueueSize size) {
        String share = "Queue \"%s\" has %s%% of the payload bytes: %s."
                .formatted(size.queue(), Math.round(100 * size.share()), Formats.size(size.stored()));
        OptionalLong after = report.largestAfterId();
        if (report.largest().isEmpty()) {
            terminal.printHeading(share);
        } else {
            String compared = after.isPresent()
                    ? " after task %s (older ones were not compared)".formatted(after.getAsLong())
                    : "";
            printTasks(queue, report, share + " Its largest" + compared, report.largest());
        }
    }

    private void printTasks(WorkQueue queue, DoctorReport report, String heading, List<TaskStatus> tasks) {
        if (!tasks.isEmpty()) {
            terminal.printHeading(heading);
            CommonTables.tasks(queue, tasks, report.takenAt()).print(terminal, 2);
        }
    }
}
