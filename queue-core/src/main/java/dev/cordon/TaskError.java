package dev.cordon;

/**
 * Why a task last failed.
 *
 * @param message its latest failure or timeout or, if it has neither, its latest event, such as its expiry
 */
public record TaskError(long taskId, String kind, String message) {}
