package dev.cordon.console.cli;

import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Words;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description = "Say what is wrong, and what to run next.",
        footer = "%nExits with 0 if the queue is healthy, 1 if there is trouble, and 2 if it cannot look.")
final class Doctor extends QueueCommand {
    private static final int MARGIN = 9;

    Doctor(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        Checkup checkup = Checkup.of(queue);
        cordon.report(checkup, () -> {
            findings(checkup);
            deaths(queue, checkup);
            tasks(queue, checkup, "Suspects, which run alone", checkup.suspects());
            tasks(queue, checkup, "In quarantine", checkup.quarantined());
            tasks(queue, checkup, "Holding up the later tasks of their flow keys", checkup.blockers());
            tasks(queue, checkup, "Running longest", checkup.longestRunning());
            checkup.heaviestQueue()
                    .ifPresent(weight -> tasks(
                            queue,
                            checkup,
                            "Queue \"%s\" holds %s%% of the payload bytes: %s. Its largest"
                                    .formatted(
                                            weight.queue(),
                                            Math.round(100 * weight.share()),
                                            Words.size(weight.stored())),
                            checkup.largest()));
        });
        return checkup.healthy() ? Cordon.OK : Cordon.TROUBLE;
    }

    private void findings(Checkup checkup) {
        if (checkup.healthy()) {
            terminal.say("HEALTHY  Nothing needs attention.");
        }
        for (Checkup.Diagnosis finding : checkup.findings()) {
            terminal.say(("%-" + MARGIN + "s%s").formatted(finding.severity(), finding.message()));
            terminal.indented(MARGIN, finding.advice());
            finding.command().ifPresent(command -> terminal.indented(MARGIN, "$ " + command));
        }
    }

    private void deaths(WorkQueue queue, Checkup checkup) {
        if (checkup.deaths().isEmpty()) {
            return;
        }
        terminal.heading("Recent deaths");
        Tables.deaths(checkup.deaths(), checkup.takenAt()).print(terminal, 2);
        terminal.say("");
        terminal.indented(2, checkup.verdict().orElseThrow());
        checkup.likelyKiller().flatMap(killer -> queue.find(killer.id())).ifPresent(task -> {
            terminal.indented(2, "Its state is now: " + Words.word(task.state()) + ".");
            terminal.indented(2, "$ cordon task " + task.id());
            if (task.state() == TaskState.QUARANTINED) {
                terminal.indented(2, "$ cordon release %s    # once the cause is fixed".formatted(task.id()));
            }
        });
    }

    private void tasks(WorkQueue queue, Checkup checkup, String heading, List<TaskStatus> tasks) {
        if (!tasks.isEmpty()) {
            terminal.heading(heading);
            Tables.tasks(queue, tasks, checkup.takenAt()).print(terminal, 2);
        }
    }
}
