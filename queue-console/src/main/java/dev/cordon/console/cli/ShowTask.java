package dev.cordon.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Overview;
import dev.cordon.RawPayload;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Blockers;
import dev.cordon.console.desk.Dossier;
import dev.cordon.console.desk.Moment;
import dev.cordon.console.desk.Words;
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
final class ShowTask extends QueueCommand {
    private static final int SHOWN_BYTES = 8 << 10;
    private static final int ALL_BYTES = 256 << 20;

    @Parameters(paramLabel = "ID")
    private Long id = 0L;

    @Option(names = "--payload", description = "Print the whole payload, and nothing else.")
    private boolean payloadOnly;

    @Option(names = "--traces", description = "Print every stack trace, and not the latest alone.")
    private boolean traces;

    ShowTask(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        Dossier dossier = Dossier.of(queue, id, payloadOnly ? ALL_BYTES : SHOWN_BYTES);
        if (payloadOnly) {
            printWhole(dossier.payload());
            return Cordon.OK;
        }
        Map<String, Object> data = Map.of(
                "task", dossier.task(),
                "history", dossier.history(),
                "deaths", dossier.deaths(),
                "payload", dossier.payload().text(),
                "payloadCutOff", dossier.isCutOff());
        cordon.report(data, () -> print(queue, dossier));
        return Cordon.OK;
    }

    private void printWhole(RawPayload payload) {
        String text = payload.text();
        if (Arrays.equals(text.getBytes(UTF_8), payload.bytes())) {
            // What is escaped here can stand only inside the strings of JSON, where the escapes mean the same.
            terminal.indented(0, text);
        } else {
            terminal.warn("The payload is not UTF-8, so it is printed in Base64.");
            terminal.say(Base64.getEncoder().encodeToString(payload.bytes()));
        }
    }

    private void print(WorkQueue queue, Dossier dossier) {
        Overview overview = queue.overview();
        Instant now = overview.takenAt();
        TaskStatus task = dossier.task();
        terminal.say("Task %s: %s".formatted(task.id(), Words.word(task.state())));
        dossier.facts(time -> "%s (%s)".formatted(Words.stamp(time), Words.relative(time, now)))
                .forEach((name, value) -> terminal.say("  %-15s %s".formatted(name, value)));
        Blockers.explain(overview, task).ifPresent(terminal::heading);

        terminal.heading("Timeline");
        List<Moment> timeline = dossier.timeline();
        Optional<Moment> latestTrace = timeline.stream()
                .filter(moment -> moment.stackTrace().isPresent())
                .reduce((earlier, later) -> later);
        for (Moment moment : timeline) {
            terminal.say("  %s  %-12s %s".formatted(Words.stamp(moment.at()), moment.what(), moment.message()));
            if (traces || latestTrace.equals(Optional.of(moment))) {
                moment.stackTrace().ifPresent(trace -> terminal.indented(6, trace));
            }
        }
        if (!dossier.deaths().isEmpty()) {
            terminal.heading("Deaths that held it");
            Tables.deaths(dossier.deaths().stream().limit(10).toList(), now).print(terminal, 2);
        }
        terminal.heading("Payload, " + Words.size(task.payloadBytes()));
        terminal.indented(2, dossier.payloadText());
        if (dossier.isCutOff()) {
            terminal.say("  Cut off here. For all of it: cordon task %s --payload".formatted(task.id()));
        }
    }
}
