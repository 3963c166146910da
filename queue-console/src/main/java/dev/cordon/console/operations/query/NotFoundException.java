package dev.cordon.console.operations.query;

import dev.cordon.console.text.Formats;

/** Thrown when the operator names something that does not exist. */
public final class NotFoundException extends RuntimeException {
    public NotFoundException(String message) {
        super(message);
    }

    public static NotFoundException task(long id) {
        return new NotFoundException(
                "There is no task %s. It may have been deleted, or have outlived its retention.".formatted(id));
    }

    public static NotFoundException batch(String name) {
        return new NotFoundException("There is no batch %s.".formatted(Formats.quoted(name)));
    }

    public static NotFoundException schedule(String name) {
        return new NotFoundException("There is no schedule %s.".formatted(Formats.quoted(name)));
    }
}
