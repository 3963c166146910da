package dev.cordon;

import dev.cordon.util.Require;
import java.util.Objects;

/**
 * The name and type of a message that a task can {@linkplain Run#await wait for}. Senders and handlers share this value.
 *
 * @param name 1 to 100 ASCII letters, digits and {@code _ . : / -}
 */
public record Signal<T>(String name, TypeOf<T> type) {
    /** How many signals a task can have that it has not read. */
    public static final int MAX_UNREAD = 1000;

    public Signal {
        Require.name("Signal", name);
        Objects.requireNonNull(type, "type");
    }

    public static <T> Signal<T> of(String name, Class<T> type) {
        return new Signal<>(name, TypeOf.of(type));
    }

    @Override
    public String toString() {
        return name;
    }

    /** The one of {@linkplain Run#awaitAny several signals} that came first, and its value. */
    public record Received<T>(Signal<? extends T> signal, T value) {
        /** Leaves the value out, since it may be large or private. */
        @Override
        public String toString() {
            return "Received[%s]".formatted(signal);
        }
    }
}
