package dev.cordon.testkit;

import dev.cordon.testkit.database.PostgresCluster;

/**
 * A private PostgreSQL server that a test can take down and bring back, on the same port and with the same data.
 *
 * <p>It listens on loopback only and takes 300 connections. Commits survive {@link #crash()}, but {@code fsync} is off;
 * {@code ALTER SYSTEM} and a restart change that or any other setting. Closing it, or the end of the JVM, ends its
 * processes and deletes its data; on Windows, a JVM that is killed leaves both. Only the unpacked binaries stay, for the
 * next server, in a temporary directory that is private to the user.
 */
public final class EmbeddedDatabase implements TestDatabase {
    private final PostgresCluster cluster;
    private final Thread closeAtExit = new Thread(this::close, "cordon-embedded-database-close");
    private boolean closed;

    EmbeddedDatabase(PostgresCluster cluster) {
        this.cluster = cluster;
        Runtime.getRuntime().addShutdownHook(closeAtExit);
        try {
            start();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public String jdbcUrl() {
        return cluster.jdbcUrl();
    }

    /** Starts the server unless it is running, and returns when it accepts connections. */
    public synchronized void start() {
        if (closed) {
            throw new IllegalStateException("The database is closed and its data is gone. Use stop() for an outage.");
        }
        cluster.start();
    }

    /** Shuts the server down cleanly, if it is running, ending every session. Returns when it is down. */
    public synchronized void stop() {
        cluster.stop("fast");
    }

    /** Like {@link #stop()}, but with no checkpoint, so that the next start goes through crash recovery. */
    public synchronized void crash() {
        cluster.stop("immediate");
    }

    /**
     * Starts a synchronous standby on a port of its own, for a test of failover. This server is restarted to be copied,
     * and from then on its commits wait for a standby. The caller closes both.
     */
    public synchronized EmbeddedDatabase standby() {
        start();
        stop();
        PostgresCluster copy = cluster.standby();
        start();
        return new EmbeddedDatabase(copy);
    }

    /** Makes this standby a primary, and returns when it accepts writes. Stop or crash the old primary first. */
    public synchronized void promote() {
        cluster.promote();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        crash();
        cluster.delete();
        closed = true;
        try {
            Runtime.getRuntime().removeShutdownHook(closeAtExit);
        } catch (IllegalStateException exiting) {
            // The hook has started, and will find nothing left to do.
        }
    }
}
