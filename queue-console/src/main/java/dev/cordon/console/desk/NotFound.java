package dev.cordon.console.desk;

/** The operator named something that is not there. */
public final class NotFound extends RuntimeException {
    public NotFound(String message) {
        super(message);
    }

    public static NotFound task(long id) {
        return new NotFound(
                "There is no task %s. It may have been deleted, or have outlived its retention.".formatted(id));
    }

    public static NotFound batch(String name) {
        return new NotFound("There is no batch %s.".formatted(Words.quoted(name)));
    }

    public static NotFound schedule(String name) {
        return new NotFound("There is no schedule %s.".formatted(Words.quoted(name)));
    }
}
