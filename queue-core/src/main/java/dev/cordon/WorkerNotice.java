package dev.cordon;

import java.util.Optional;

/**
 * Something that only a worker can see, and that it reports with its heartbeats. Each gives a {@link Finding} of its type.
 *
 * @param message printable and on one line; it names the worker and the tasks concerned
 * @param kind the kind that it is about, if it is about one
 */
public record WorkerNotice(Finding.Type type, String message, Optional<String> kind) {
    public WorkerNotice(Finding.Type type, String message) {
        this(type, message, Optional.empty());
    }
}
