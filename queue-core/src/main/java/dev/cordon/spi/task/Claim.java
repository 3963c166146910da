package dev.cordon.spi.task;

/** A task that a worker has claimed: the little of an {@link StoredTask} that it takes to run one. */
public record Claim(long id, long claim, String queue, String kind, int payloadBytes, int attempts, int interruptions) {
    public RunId run() {
        return new RunId(id, claim);
    }
}
