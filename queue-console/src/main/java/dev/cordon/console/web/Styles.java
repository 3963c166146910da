package dev.cordon.console.web;

/** Chooses the CSS classes that depend on data. */
final class Styles {
    private Styles() {}

    /** Returns the class that colours a state, an event or a section. */
    static String colorClass(String label) {
        return switch (label) {
            case "succeeded", "cleared", "released" -> "good";
            case "running", "open", "retried" -> "active";
            case "ready", "enqueued" -> "info";
            case "quarantined",
                    "suspected",
                    "suspect",
                    "on trial",
                    "paused",
                    "no worker",
                    "stuck",
                    "workers disagree",
                    "Quarantine" -> "warning";
            case "failed", "timed out", "interrupted", "gave up", "held", "culprit", "Deaths" -> "bad";
            default -> "neutral";
        };
    }
}
