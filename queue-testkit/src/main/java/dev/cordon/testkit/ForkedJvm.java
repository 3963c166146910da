package dev.cordon.testkit;

import dev.cordon.PayloadCodec;
import dev.cordon.Snooze;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.testkit.ForkResult.Outcome;
import dev.cordon.testkit.process.ForkedRun;
import dev.cordon.util.Printable;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.run.Throwables;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/** The main class of the JVM that a {@link Fork} starts. */
final class ForkedJvm {
    private ForkedJvm() {}

    record Job<T>(
            String kind,
            String queue,
            Class<T> payloadType,
            Fork.CodecFactory codec,
            Fork.PortableHandler<? super T> handler)
            implements Serializable {}

    record Report(Outcome outcome, String detail) {
        /** The exit code of HotSpot under ExitOnOutOfMemoryError. */
        private static final int OUT_OF_MEMORY_EXIT = 3;

        private static final Pattern OUT_OF_MEMORY_MESSAGE =
                Pattern.compile("Terminating due to (java.lang.OutOfMemoryError.*)");

        /** For a JVM that ended without a report of its own. */
        static Report ofDeath(int exitCode, String output) {
            var message = OUT_OF_MEMORY_MESSAGE.matcher(output);
            return exitCode == OUT_OF_MEMORY_EXIT && message.find()
                    ? new Report(Outcome.OUT_OF_MEMORY, Printable.line(message.group(1), 200))
                    : new Report(Outcome.EXITED, "The JVM ended with exit code " + exitCode + ".");
        }
    }

    /** Takes the directory of the fork's files. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        ForkFiles files = new ForkFiles(Path.of(arguments[0]));
        Report report = run(files.job(), files);
        System.out.flush();
        System.err.flush();
        files.send(report);
        // Neither the handler's threads nor its shutdown hooks may keep the JVM alive.
        Runtime.getRuntime().halt(0);
    }

    private static <T> Report run(Job<T> job, ForkFiles files) throws IOException {
        PayloadCodec codec = job.codec().get();
        files.markStarted();
        T payload;
        try {
            payload = Objects.requireNonNull(codec.decode(files.payload(), job.payloadType()), "It is null");
        } catch (Throwable thrown) {
            return failure(Outcome.FAILED, "The payload did not decode: ", thrown, thrown);
        }
        try {
            job.handler().handle(payload, new ForkedRun(job.kind(), job.queue(), new Encoder(codec)));
            return new Report(Outcome.SUCCEEDED, "The handler returned.");
        } catch (Throwable thrown) {
            Throwable cause = Throwables.nonRetryCause(thrown);
            return cause == null
                    ? failure(Outcome.FAILED, "", thrown, thrown)
                    : failure(cause instanceof Snooze ? Outcome.SNOOZED : Outcome.FAILED_FOR_GOOD, "", cause, thrown);
        }
    }

    private static Report failure(Outcome outcome, String prefix, Throwable cause, Throwable thrown) {
        NewEvent event = Throwables.describe(prefix, cause, thrown);
        System.err.println(event.stackTrace());
        return new Report(OutOfMemoryErrors.foundIn(thrown) ? Outcome.OUT_OF_MEMORY : outcome, event.message());
    }
}
