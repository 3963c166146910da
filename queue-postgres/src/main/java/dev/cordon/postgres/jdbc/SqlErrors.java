package dev.cordon.postgres.jdbc;

import dev.cordon.StoreException;
import dev.cordon.spi.StoreBusyException;
import dev.cordon.util.Printable;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Classifies the failures of the driver, the pool and Jdbi, and translates them to exceptions that quote no payload. */
public final class SqlErrors {
    private static final String READ_ONLY = "25006";
    private static final String DEADLOCK = "40P01";

    /** A lock timeout, a deadlock, a statement timeout, a full disk, a server out of memory and an I/O error. */
    private static final Set<String> BUSY = Set.of("55P03", DEADLOCK, "57014", "53100", "53200", "58030");

    /**
     * The classes of errors in data, constraints, permissions, checks, limits and triggers, and some of {@link #BUSY}. A full
     * disk and an I/O error are left out: a server that stops for one of them during a commit may recover that commit.
     */
    private static final Set<String> REFUSED =
            Set.of("22", "23", "42", "44", "54", "P0", "55P03", DEADLOCK, "57014", "53200");

    private static final int MAX_MESSAGE = 500;

    private SqlErrors() {}

    /** Keeps only the first line of a server's error, since the rest may quote the failing row. */
    public static StoreException translate(Exception failure) {
        SQLException sql = find(failure);
        if (sql == null) {
            return new StoreException(
                    "The database call failed: " + failure.getClass().getName(), failure);
        }
        ServerErrorMessage server = sql instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        SQLException cause = server == null ? sql : new SQLException(server.getMessage(), sql.getSQLState());
        String state = cause.getSQLState() == null ? "" : " (SQLSTATE " + cause.getSQLState() + ")";
        String message = "The database call failed: %s%s."
                .formatted(Printable.line(String.valueOf(cause.getMessage()), MAX_MESSAGE), state);
        return isBusy(cause) ? new StoreBusyException(message, cause) : new StoreException(message, cause);
    }

    /** After a failover old connections reach a server that is now read-only, and pools do not evict them for that. */
    public static boolean isReadOnlyServer(Exception failure) {
        return hasState(failure, READ_ONLY);
    }

    /** Whether the server has answered that it cannot do the work now. The session is unharmed. */
    public static boolean isBusy(Exception failure) {
        return BUSY.stream().anyMatch(state -> hasState(failure, state));
    }

    /** Whether the server has refused a statement, which therefore has not committed. */
    public static boolean isRefusal(Exception failure) {
        SQLException sql = find(failure);
        String state = sql == null ? null : sql.getSQLState();
        return state != null && REFUSED.stream().anyMatch(state::startsWith);
    }

    public static boolean isMissingRight(Exception failure) {
        return hasState(failure, "42501");
    }

    public static boolean isDeadlock(Exception failure) {
        return hasState(failure, DEADLOCK);
    }

    public static boolean isSerializationFailure(Exception failure) {
        return hasState(failure, "40001");
    }

    private static boolean hasState(Exception failure, String state) {
        SQLException sql = find(failure);
        return sql != null && state.equals(sql.getSQLState());
    }

    private static @Nullable SQLException find(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sql) {
                // The message of a batch's failure quotes the whole statement, with its values.
                return sql instanceof BatchUpdateException && sql.getNextException() != null
                        ? sql.getNextException()
                        : sql;
            }
        }
        return null;
    }
}
