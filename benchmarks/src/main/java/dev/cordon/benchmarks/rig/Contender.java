package dev.cordon.benchmarks.rig;

/** A queue library under measurement. */
public enum Contender {
    CORDON("Cordon"),
    GRAPHILE("graphile-worker"),
    DB_SCHEDULER("db-scheduler"),
    JOBRUNR("JobRunr");

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
