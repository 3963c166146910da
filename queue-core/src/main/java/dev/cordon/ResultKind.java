package dev.cordon;

import java.util.Objects;

/**
 * A kind whose handler returns a value, made by {@link TaskKind#returning}. The value is stored with the task's success, and
 * is kept as long as the task.
 */
public record ResultKind<T, R>(TaskKind<T> kind, TypeOf<R> resultType) {
    public ResultKind {
        Objects.requireNonNull(kind, "kind");
        Objects.requireNonNull(resultType, "resultType");
    }

    /** Short for {@code kind().task(payload)}. */
    public Task<T> task(T payload) {
        return kind.task(payload);
    }

    public String name() {
        return kind.name();
    }

    @Override
    public String toString() {
        return kind.name();
    }
}
