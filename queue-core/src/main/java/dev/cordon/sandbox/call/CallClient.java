package dev.cordon.sandbox.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.PayloadCodec;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.sandbox.process.ChildEndedException;
import dev.cordon.sandbox.process.ChildJvm;
import dev.cordon.sandbox.process.Message;
import dev.cordon.sandbox.process.SerializedCode;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.io.IOException;
import java.io.Serializable;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parent's side of a call: it writes the messages for {@link CallServer}, and reads the answers. */
public final class CallClient {
    private static final int MAX_TEXT = 2000;

    private final PayloadCodec codec;
    private final Message setUp;
    private final int maxArgumentBytes;
    private final int maxResultBytes;

    public <F extends Supplier<PayloadCodec> & Serializable> CallClient(
            F codecFactory, int maxArgumentBytes, int maxResultBytes) {
        this.setUp = Message.ofBytes(
                Message.Type.SET_UP,
                SerializedCode.write(
                        codecFactory,
                        "The codec's factory captures a %s, which cannot be sent to another JVM. "
                                + "Create what the codec needs inside the factory."),
                ByteBuffer.allocate(Integer.BYTES).putInt(maxResultBytes).array());
        this.codec = codecFactory.get();
        this.maxArgumentBytes = maxArgumentBytes;
        this.maxResultBytes = maxResultBytes;
    }

    public Message setUp() {
        return setUp;
    }

    /** Throws {@link IllegalArgumentException} if the argument is too large, or the codec refuses it. */
    public Message request(StaticFunction function, @Nullable Object argument) {
        try {
            List<byte @Nullable []> parts =
                    ValueEncoder.write(argument, function.argumentType(), codec, maxArgumentBytes);
            parts.add(0, function.id().getBytes(UTF_8));
            return new Message(Message.Type.CALL, parts);
        } catch (ValueEncoder.OverLimitException e) {
            throw tooLarge("argument", function, maxArgumentBytes, "maxArgumentBytes");
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException(refusal("argument", function, e), e);
        }
    }

    public CallOutcome call(ChildJvm child, StaticFunction function, Message request)
            throws ChildEndedException, InterruptedException {
        Message answer = child.exchange(request, Math.max(maxResultBytes, ThrowableCodec.MAX_BYTES));
        try {
            return switch (answer.type()) {
                case RETURNED -> returned(function, answer);
                case THREW ->
                    new CallOutcome.Threw(withCallersFrames(ThrowableCodec.read(answer.bytes(0), function.loader())));
                case RESULT_TOO_LARGE ->
                    new CallOutcome.Threw(tooLarge("result", function, maxResultBytes, "maxResultBytes"));
                case VALUE_REFUSED ->
                    new CallOutcome.Threw(new IllegalArgumentException(Printable.line(answer.text(0), MAX_TEXT)));
                case FUNCTION_NOT_FOUND -> new CallOutcome.NotFound(Printable.line(answer.text(0), MAX_TEXT));
                default -> throw new ProtocolException("a message that is no answer");
            };
        } catch (ProtocolException e) {
            throw child.killFor(e);
        }
    }

    private CallOutcome returned(StaticFunction function, Message answer) throws ProtocolException {
        try {
            return new CallOutcome.Returned(ValueDecoder.read(answer.parts(), function.resultType(), codec));
        } catch (ProtocolException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            return new CallOutcome.Threw(new IllegalArgumentException(refusal("result", function, e), e));
        }
    }

    private static Throwable withCallersFrames(Throwable thrown) {
        thrown.setStackTrace(
                Stream.concat(Stream.of(thrown.getStackTrace()), Stream.of(new Throwable().getStackTrace()))
                        .toArray(StackTraceElement[]::new));
        return thrown;
    }

    static String refusal(String role, StaticFunction function, Exception cause) {
        return "The %s of %s cannot be sent to another JVM: %s".formatted(role, function.name(), cause.getMessage());
    }

    private static PayloadTooLargeException tooLarge(String role, StaticFunction function, int limit, String setting) {
        return new PayloadTooLargeException(
                "The %s of %s is over the limit of %s. Put the data in a file and pass its name, or raise %s on the sandbox."
                        .formatted(role, function.name(), Units.size(limit), setting));
    }
}
