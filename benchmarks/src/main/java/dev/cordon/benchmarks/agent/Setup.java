package dev.cordon.benchmarks.agent;

/**
 * How an agent connects.
 *
 * @param poolSize the size of the application's HikariCP pool, for the Java libraries
 * @param keepMillis how long Cordon keeps its history
 * @param relayed whether the connections go through the relay
 * @param ownPool whether Cordon is built on a URL, instead of on the application's pool
 */
public record Setup(String schema, int poolSize, long keepMillis, boolean relayed, boolean ownPool) {}
