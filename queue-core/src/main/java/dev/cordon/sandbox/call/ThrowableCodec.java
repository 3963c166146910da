package dev.cordon.sandbox.call;

import dev.cordon.Snooze;
import dev.cordon.encoding.CappedBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends an exception from a child to its parent, with its class, fields, causes and stack trace. It uses Java serialization, within
 * limits and only for exceptions and plain values. Any other field arrives as null. An exception that is too large, or whose message
 * would change, is replaced by a simpler one.
 */
final class ThrowableCodec {
    static final int MAX_BYTES = 1 << 20;

    private static final int MAX_DEPTH = 64;

    // These keep a simplified exception under MAX_BYTES.
    private static final int MAX_CAUSES = 32;
    private static final int MAX_FRAMES = 64;
    private static final int MAX_MESSAGE = 2000;

    private static final Set<Class<?>> VALUES = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Number.class,
            Void.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            Date.class,
            // A Throwable itself has these.
            StackTraceElement.class,
            Object[].class,
            ArrayList.class,
            Collections.emptyList().getClass());

    private ThrowableCodec() {}

    static byte[] write(Throwable thrown, @Nullable ClassLoader loader) throws IOException {
        try {
            byte[] bytes = serialize(thrown);
            if (messages(read(bytes, loader)).equals(messages(thrown))) {
                return bytes;
            }
        } catch (IOException | RuntimeException | StackOverflowError e) {
            // It is simplified below.
        }
        List<Throwable> chain = chain(thrown);
        Throwable cause = null;
        for (int index = chain.size() - 1; index > 0; index--) {
            cause = simplified(chain.get(index), cause);
        }
        return serialize(simplified(thrown, cause));
    }

    static Throwable read(byte[] bytes, @Nullable ClassLoader loader) throws ProtocolException {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, loader);
            }
        }) {
            in.setObjectInputFilter(new Filter(bytes.length));
            if (in.readObject() instanceof Throwable thrown) {
                return thrown;
            }
            throw new ProtocolException();
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            throw new ProtocolException("an exception that cannot be read");
        }
    }

    /** An array is allocated before it is read, so all arrays together may have no more elements than the stream has bytes. */
    private static final class Filter implements ObjectInputFilter {
        private long elementsLeft;

        Filter(int bytes) {
            elementsLeft = bytes;
        }

        @Override
        public Status checkInput(FilterInfo next) {
            elementsLeft -= Math.max(0, next.arrayLength());
            Class<?> type = next.serialClass();
            return elementsLeft >= 0 && next.depth() <= MAX_DEPTH && (type == null || canCross(type))
                    ? Status.ALLOWED
                    : Status.REJECTED;
        }
    }

    private static boolean canCross(Class<?> type) {
        return VALUES.contains(type)
                || type.isPrimitive()
                || Enum.class.isAssignableFrom(type)
                || (type.isArray()
                        ? canCross(type.getComponentType())
                        : type.getPackageName().equals("java.time"))
                || (Throwable.class.isAssignableFrom(type) && !OutOfMemoryError.class.isAssignableFrom(type));
    }

    private static byte[] serialize(Throwable thrown) throws IOException {
        CappedBuffer buffer = CappedBuffer.stoppingAt(MAX_BYTES);
        try (var out = new ObjectOutputStream(buffer) {
            {
                enableReplaceObject(true);
            }

            /** A field of type {@code Class} bypasses {@link #replaceObject}. It arrives as {@code Void.class} unless its class can cross. */
            @Override
            protected void writeClassDescriptor(ObjectStreamClass type) throws IOException {
                Class<?> named = type.forClass();
                super.writeClassDescriptor(canCross(named) ? type : ObjectStreamClass.lookupAny(Void.class));
            }

            @Override
            protected @Nullable Object replaceObject(Object object) {
                if (object.getClass() == NullPointerException.class) {
                    // The JVM works its message out on demand, from state that is not serialized.
                    Throwable original = (Throwable) object;
                    Throwable copy = simplified(original, original.getCause());
                    Stream.of(original.getSuppressed()).forEach(copy::addSuppressed);
                    return copy;
                }
                return canCross(object.getClass()) ? object : null;
            }
        }) {
            out.writeObject(thrown);
        }
        return buffer.toByteArray();
    }

    /** An instance of the same class, or else of the nearest superclass, that can be made from a message. */
    private static Throwable simplified(Throwable original, @Nullable Throwable cause) {
        if (original instanceof Snooze snooze) {
            return snooze.isForWholeKey() ? Snooze.wholeKey(snooze.duration()) : new Snooze(snooze.duration());
        }
        String message = original.getMessage();
        if (message != null && message.length() > MAX_MESSAGE) {
            message = message.substring(0, MAX_MESSAGE) + "...";
        }
        Class<?> type = original.getClass();
        Throwable simple = construct(type, message, cause);
        while (simple == null) {
            type = type.getSuperclass();
            simple = construct(type, original.getClass().getName() + (message == null ? "" : ": " + message), cause);
        }
        StackTraceElement[] frames = original.getStackTrace();
        simple.setStackTrace(Arrays.copyOf(frames, Math.min(frames.length, MAX_FRAMES)));
        return simple;
    }

    private static @Nullable Throwable construct(Class<?> type, @Nullable String message, @Nullable Throwable cause) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(String.class);
            constructor.trySetAccessible();
            Throwable made = (Throwable) constructor.newInstance(message);
            if (cause != null) {
                made.initCause(cause);
            }
            return Objects.equals(made.getMessage(), message) ? made : null;
        } catch (ReflectiveOperationException | IllegalStateException e) {
            return null;
        }
    }

    private static List<String> messages(Throwable thrown) {
        return chain(thrown).stream().map(Throwable::toString).toList();
    }

    private static List<Throwable> chain(Throwable thrown) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = thrown; cause != null && chain.size() < MAX_CAUSES; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }

    /** The first error of this type among the causes and what they suppressed. */
    static <E extends Error> @Nullable E find(Class<E> type, Throwable thrown) {
        return chain(thrown).stream()
                .flatMap(cause -> Stream.concat(
                        Stream.of(cause),
                        Stream.of(cause.getSuppressed()).flatMap(suppressed -> chain(suppressed).stream())))
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }
}
