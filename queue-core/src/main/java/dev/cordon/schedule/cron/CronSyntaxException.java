package dev.cordon.schedule.cron;

import dev.cordon.util.Printable;

/** Carries a cause and its remedy to {@link CronExpression#parse}, which adds the expression as it was typed. */
final class CronSyntaxException extends RuntimeException {
    CronSyntaxException(String cause, String remedy) {
        super(cause + ". " + remedy + ".", null, false, false);
    }

    IllegalArgumentException of(String expression) {
        return new IllegalArgumentException(
                "Cron expression %s is not valid: %s".formatted(Printable.quoted(expression), getMessage()));
    }
}
