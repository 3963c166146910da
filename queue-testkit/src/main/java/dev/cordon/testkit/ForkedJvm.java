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

/** The other side of a {@link Fork}. */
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
        /** What HotSpot does under ExitOnOutOfMemoryError. */
        private static final int OUT_OF_MEMORY_EXIT = 3;

        private static final Pattern LAST_WORDS = Pattern.compile("Terminating due to (java.lang.OutOfMemoryError.*)");

        /** For a JVM that ended without a report of its own. */
        static Report ofDeath(int exitCode, String output) {
            var lastWords = LAST_WORDS.matcher(output);
            return exitCode == OUT_OF_MEMORY_EXIT && lastWords.find()
                    ? new Report(Outcome.OUT_OF_MEMORY, Printable.line(lastWords.group(1), 200))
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
        // Neither the handler's threads nor its shutdown hooks may keep the JVM.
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
            Throwable deciding = Throwables.nonRetryCause(thrown);
            return deciding == null
                    ? failure(Outcome.FAILED, "", thrown, thrown)
                    : failure(
                            deciding instanceof Snooze ? Outcome.SNOOZED : Outcome.FAILED_FOR_GOOD,
                            "",
                            deciding,
                            thrown);
        }
    }

    private static Report failure(Outcome outcome, String prefix, Throwable headline, Throwable thrown) {
        NewEvent event = Throwables.describe(prefix, headline, thrown);
        System.err.println(event.stackTrace());
        return new Report(OutOfMemoryErrors.foundIn(thrown) ? Outcome.OUT_OF_MEMORY : outcome, event.message());
    }
}
