package dev.cordon.console.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Enqueued;
import dev.cordon.Publisher;
import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.enqueue.PayloadFile;
import dev.cordon.console.operations.enqueue.PayloadReader;
import dev.cordon.console.operations.enqueue.RawTaskFactory;
import dev.cordon.console.text.Formats;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
        RawTaskFactory factory = RawTaskFactory.of(queue.kinds(), kind);
        RawTaskFactory.Options options =
                new RawTaskFactory.Options(queueName, priority, delay, runAt, uniqueKey, flowKey, batch);
        try (InputStream input = open();
                PayloadFile payloads = new PayloadFile()) {
            PayloadReader.read(input, factory.kind(), arrays, payload -> {
                payloads.add(payload);
                terminal.progress(() -> "Read " + Formats.count(payloads.count(), "payload"));
            });
            factory.check(payloads.count(), options);
            List<Enqueued> results = dryRun ? List.of() : store(queue, payloads, factory, options);
            root.report(
                    Map.of("payloads", payloads.count(), "tasks", results),
                    () -> terminal.println(
                            dryRun
                                    ? "Would enqueue %s. Nothing changed."
                                            .formatted(Formats.count(payloads.count(), "task"))
                                    : factory.summary(results)));
        }
        return ExitStatus.OK;
    }

    /** Stores the payloads in one transaction. */
    private List<Enqueued> store(
            WorkQueue queue, PayloadFile payloads, RawTaskFactory factory, RawTaskFactory.Options options)
            throws IOException {
        List<Enqueued> results = new ArrayList<>();
        String outcome = RawTaskFactory.NOT_STORED;
        try (Connection connection = DriverManager.getConnection(root.url().jdbc())) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            Publisher transaction = queue.within(connection);
            payloads.forEachChunk(chunk -> {
                results.addAll(factory.enqueue(transaction, chunk, options));
                terminal.progress(() -> "Sent %s of %s"
                        .formatted(Formats.number(results.size()), Formats.count(payloads.count(), "task")));
            });
            outcome = RawTaskFactory.OUTCOME_UNKNOWN;
            connection.commit();
            return results;
        } catch (SQLException | StoreException e) {
            throw new StoreException(outcome + " " + e.getMessage(), e);
        }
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
