package dev.cordon.console.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Enqueued;
import dev.cordon.RawPayload;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.enqueue.PayloadReader;
import dev.cordon.console.operations.enqueue.RawTaskFactory;
import dev.cordon.console.text.Formats;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "enqueue", description = "Enqueue from JSON or JSON Lines: all of it, or nothing.")
public final class EnqueueCommand extends QueueCommand {
    @Parameters(index = "0", paramLabel = "KIND")
    private String kind = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "JSON",
            description = "The payload. Without it or --file, standard input is read.")
    private @Nullable String inline;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "One payload, an array of objects, or one payload a line.")
    private @Nullable Path file;

    @Option(
            names = "--arrays",
            paramLabel = "each|whole",
            description = "Whether an array is a list of payloads, or one.")
    private PayloadReader.ArrayMode arrays = PayloadReader.ArrayMode.GUESS;

    @Option(
            names = {"-q", "--queue"},
            paramLabel = "NAME",
            description = "Default: the kind's own")
    private @Nullable String queueName;

    @Option(names = "--priority", paramLabel = "N", description = "Higher starts first. Default: 0")
    private int priority;

    @Option(names = "--delay", paramLabel = "TIME", description = "Such as 10m.")
    private @Nullable Duration delay;

    @Option(names = "--at", paramLabel = "TIME", description = "Such as 2030-01-31T08:00Z.")
    private @Nullable Instant runAt;

    @Option(
            names = "--unique-key",
            paramLabel = "KEY",
            description = "Add the task only if no unfinished one of its kind has this key.")
    private @Nullable String uniqueKey;

    @Option(
            names = "--flow-key",
            paramLabel = "KEY",
            description = "The key that the kind's per-key limits and order apply to.")
    private @Nullable String flowKey;

    @Option(names = "--batch", paramLabel = "NAME", description = "Add them to this open batch.")
    private @Nullable String batch;

    @Option(names = "--dry-run", description = "Check the input, and enqueue nothing.")
    private boolean dryRun;

    public EnqueueCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) throws IOException {
        RawTaskFactory factory = RawTaskFactory.of(queue, kind);
        List<RawPayload> payloads;
        try (InputStream input = open()) {
            payloads = PayloadReader.read(
                    input,
                    factory.kind(),
                    arrays,
                    read -> terminal.progress(() -> "Read " + Formats.count(read, "payload")));
        }
        List<Task<RawPayload>> checked = factory.tasks(
                payloads, new RawTaskFactory.Options(queueName, priority, delay, runAt, uniqueKey, flowKey, batch));
        String tasks = Formats.count(checked.size(), "task");
        if (dryRun) {
            root.report(
                    Map.of("payloads", payloads.size(), "tasks", List.of()),
                    () -> terminal.println("Would enqueue %s. Nothing changed.".formatted(tasks)));
            return ExitStatus.OK;
        }
        if (payloads.size() >= 100_000) {
            terminal.warn("Storing %s in one transaction".formatted(tasks));
        }
        List<Enqueued> results = queue.enqueueAll(checked);
        root.report(
                Map.of("payloads", payloads.size(), "tasks", results),
                () -> terminal.println(factory.summary(results)));
        return ExitStatus.OK;
    }

    private InputStream open() throws IOException {
        if (inline != null && file != null) {
            throw new IllegalArgumentException("Give the payload or --file, not both.");
        }
        if (inline != null && !inline.equals("-")) {
            if (inline.matches("(?is)[^\\s\"\\[{].*\\.(json|jsonl|ndjson|txt)")) {
                throw new IllegalArgumentException("To read a file, write: --file " + inline);
            }
            return new ByteArrayInputStream(inline.getBytes(UTF_8));
        }
        if (file == null || file.toString().equals("-")) {
            if (terminal.isInteractive()) {
                terminal.warn("Reading payloads from standard input. End with Ctrl-D.");
            }
            return terminal.in();
        }
        if (Files.isDirectory(file) || !Files.isReadable(file)) {
            throw new IllegalArgumentException(
                    "%s is not a file that can be read.".formatted(Formats.quoted(file.toString())));
        }
        return Files.newInputStream(file);
    }
}
