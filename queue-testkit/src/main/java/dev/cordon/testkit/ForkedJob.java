package dev.cordon.testkit;

import dev.cordon.PayloadCodec;
import dev.cordon.Snooze;
import dev.cordon.encoding.Encoder;
import dev.cordon.sandbox.process.Message;
import dev.cordon.sandbox.process.MessageChannel;
import dev.cordon.sandbox.process.ParentJvm;
import dev.cordon.sandbox.process.SerializedCode;
import dev.cordon.spi.InternalPackages;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.testkit.ForkResult.Outcome;
import dev.cordon.testkit.process.ForkedRun;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.run.Throwables;
import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;

/** What a {@link Fork} sends to its JVM, and that JVM's main class. It answers the payload with an outcome and a detail. */
record ForkedJob<T>(
        String kind,
        String queue,
        Class<T> payloadType,
        Fork.CodecFactory codec,
        Fork.PortableHandler<? super T> handler)
        implements Serializable {

    public static void main(String[] arguments) {
        InternalPackages.exportTo(ForkedJob.class.getModule());
        ParentJvm.serve(arguments, parent -> {
            byte[] job = parent.receive(Integer.MAX_VALUE).bytes(0);
            ((ForkedJob<?>) SerializedCode.read(job)).serve(parent);
        });
    }

    private void serve(MessageChannel parent) throws IOException {
        PayloadCodec made = codec.get();
        parent.send(Message.ofBytes(Message.Type.READY));
        Message outcome = run(made, parent.receive(Integer.MAX_VALUE).bytes(0));
        Thread.interrupted(); // An interrupt that the handler left would close the socket.
        parent.send(outcome);
    }

    private Message run(PayloadCodec made, byte[] bytes) {
        T payload;
        try {
            payload = Objects.requireNonNull(made.decode(bytes, payloadType), "It is null");
        } catch (Throwable thrown) {
            return failure(Outcome.FAILED, "The payload did not decode: ", thrown, thrown);
        }
        try {
            handler.handle(payload, new ForkedRun(kind, queue, new Encoder(made)));
            return report(Outcome.SUCCEEDED, "The handler returned.");
        } catch (Throwable thrown) {
            Throwable cause = Throwables.nonRetryCause(thrown);
            return cause == null
                    ? failure(Outcome.FAILED, "", thrown, thrown)
                    : failure(cause instanceof Snooze ? Outcome.SNOOZED : Outcome.FAILED_FOR_GOOD, "", cause, thrown);
        }
    }

    private static Message failure(Outcome outcome, String prefix, Throwable cause, Throwable thrown) {
        NewEvent event = Throwables.describe(prefix, cause, thrown);
        System.err.println(event.stackTrace());
        return report(OutOfMemoryErrors.foundIn(thrown) ? Outcome.OUT_OF_MEMORY : outcome, event.message());
    }

    private static Message report(Outcome outcome, String detail) {
        return Message.ofText(Message.Type.RETURNED, outcome.name(), detail);
    }
}
