package dev.cordon.schedule.cron;

import dev.cordon.util.Printable;

/** A cause and its remedy, on their way to the one place that knows the expression as it was typed. */
final class CronSyntaxException extends RuntimeException {
    CronSyntaxException(String cause, String remedy) {
        super(cause + ". " + remedy + ".", null, false, false);
    }

    IllegalArgumentException of(String expression) {
        return new IllegalArgumentException(
                "Cron expression %s is not valid: %s".formatted(Printable.quoted(expression), getMessage()));
    }
}
