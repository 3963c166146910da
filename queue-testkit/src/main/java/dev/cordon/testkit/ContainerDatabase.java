package dev.cordon.testkit;

import org.testcontainers.containers.PostgreSQLContainer;

/** A database in a container. Only this class refers to Testcontainers, so that the rest load without it. */
@SuppressWarnings("deprecation") // Testcontainers 2 deprecates this container class, but 1.21 has no other.
final class ContainerDatabase implements TestDatabase {
    private final PostgreSQLContainer<?> container = new PostgreSQLContainer<>("postgres:17-alpine");
    private final String jdbcUrl;

    ContainerDatabase() {
        container.setCommand("postgres", "-c", "fsync=off", "-c", "max_connections=300");
        container.start();
        jdbcUrl = container
                .withUrlParam("user", container.getUsername())
                .withUrlParam("password", container.getPassword())
                .getJdbcUrl();
    }

    @Override
    public String jdbcUrl() {
        return jdbcUrl;
    }

    @Override
    public synchronized void close() {
        container.stop();
    }
}
