package dev.cordon;

/**
 * Why a task last failed.
 *
 * @param message that of its latest failure, timeout, interruption or expiry
 */
public record TaskError(long taskId, String kind, String message) {}
