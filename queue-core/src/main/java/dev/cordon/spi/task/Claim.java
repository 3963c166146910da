package dev.cordon.spi.task;

/** A task that a worker has claimed, with only those fields of a {@link StoredTask} that a run needs. */
public record Claim(long id, long claim, String queue, String kind, int payloadBytes, int attempts, int interruptions) {
    public RunId run() {
        return new RunId(id, claim);
    }
}
