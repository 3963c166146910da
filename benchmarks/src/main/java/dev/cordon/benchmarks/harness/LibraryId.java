package dev.cordon.benchmarks.harness;

/** A queue library under measurement. */
public enum LibraryId {
    CORDON("Cordon"),
    GRAPHILE("graphile-worker"),
    DB_SCHEDULER("db-scheduler"),
    JOBRUNR("JobRunr"),
    DBOS("DBOS");

    private final String label;

    LibraryId(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
