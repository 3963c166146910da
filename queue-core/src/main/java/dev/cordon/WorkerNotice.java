package dev.cordon;

/**
 * Something that only a worker can see, and that it reports with its heartbeats. Each gives a {@link Finding} of its type.
 *
 * @param message printable and on one line; it names the worker and the tasks concerned
 */
public record WorkerNotice(Finding.Type type, String message) {}
