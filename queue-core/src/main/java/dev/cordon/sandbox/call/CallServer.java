package dev.cordon.sandbox.call;

import dev.cordon.PayloadCodec;
import dev.cordon.sandbox.process.Message;
import dev.cordon.sandbox.process.MessageChannel;
import dev.cordon.sandbox.process.ParentJvm;
import dev.cordon.sandbox.process.SerializedCode;
import dev.cordon.util.Printable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The main class of a sandbox's child. It answers the messages of {@link CallClient}, one at a time. */
public final class CallServer {
    private static final int MAX_TEXT = 2000;

    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Map<String, StaticFunction> functions = new HashMap<>();
    private final PayloadCodec codec;
    private final int maxResultBytes;

    private CallServer(Message setUp) throws IOException, ClassNotFoundException {
        codec = (PayloadCodec) ((Supplier<?>) SerializedCode.read(setUp.bytes(0))).get();
        maxResultBytes = ByteBuffer.wrap(setUp.bytes(1)).getInt();
    }

    public static void main(String[] arguments) {
        ParentJvm.serve(arguments, CallServer::serve);
    }

    private static void serve(MessageChannel parent) throws IOException, ClassNotFoundException {
        CallServer server = new CallServer(parent.receive(Integer.MAX_VALUE));
        parent.send(Message.ofBytes(Message.Type.READY));
        while (true) {
            server.answerNext(parent);
        }
    }

    private void answerNext(MessageChannel parent) throws IOException {
        Message answer = answer(parent.receive(Long.MAX_VALUE / 2));
        // A function may leave the thread interrupted, which would close the socket.
        Thread.interrupted();
        parent.send(answer);
    }

    private Message answer(Message call) throws IOException {
        StaticFunction function;
        try {
            function = find(call.text(0));
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            return failure(Message.Type.FUNCTION_NOT_FOUND, e.toString(), e);
        }
        String role = "argument";
        try {
            Object argument =
                    ValueDecoder.read(call.parts().subList(1, call.parts().size()), function.argumentType(), codec);
            // The function may need the memory.
            call.parts().clear();
            Object result = function.method().invoke(null, new Object[] {argument});
            role = "result";
            ValueType type = function.resultType();
            return new Message(
                    Message.Type.RETURNED,
                    ValueEncoder.write(type.raw() == Void.class ? null : result, type, codec, maxResultBytes));
        } catch (InvocationTargetException e) {
            return threw(Objects.requireNonNull(e.getCause()));
        } catch (ValueEncoder.OverLimitException e) {
            return Message.ofBytes(Message.Type.RESULT_TOO_LARGE);
        } catch (IOException | IllegalAccessException | RuntimeException e) {
            return failure(Message.Type.VALUE_REFUSED, CallClient.refusal(role, function, e), e);
        } catch (Error e) {
            return threw(e);
        }
    }

    private StaticFunction find(String id) throws ReflectiveOperationException {
        StaticFunction function = functions.get(id);
        if (function == null) {
            function = StaticFunction.find(id, loader);
            functions.put(id, function);
        }
        return function;
    }

    private Message threw(Throwable thrown) throws IOException {
        Message outOfMemory = outOfMemory(thrown);
        return outOfMemory != null
                ? outOfMemory
                : Message.ofBytes(Message.Type.THREW, ThrowableCodec.write(thrown, loader));
    }

    private static Message failure(Message.Type type, String text, Throwable thrown) {
        return Objects.requireNonNullElse(outOfMemory(thrown), Message.ofText(type, Printable.line(text, MAX_TEXT)));
    }

    /** The JVM exits by itself when its heap is full, but not for direct memory or threads. */
    private static @Nullable Message outOfMemory(Throwable thrown) {
        OutOfMemoryError error = ThrowableCodec.find(OutOfMemoryError.class, thrown);
        if (error == null) {
            return null;
        }
        thrown.printStackTrace(System.err);
        return Message.ofText(Message.Type.OUT_OF_MEMORY, Printable.line(error.toString(), MAX_TEXT));
    }
}
