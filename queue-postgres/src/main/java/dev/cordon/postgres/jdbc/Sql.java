package dev.cordon.postgres.jdbc;

import dev.cordon.spi.claim.Scope;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;

/** How values go into statements and come out of rows. */
public final class Sql {
    private Sql() {}

    public static Jdbi jdbi(ConnectionFactory connections, SchemaName schema) {
        return Jdbi.create(connections)
                .setTemplateEngine(new InSchema(schema))
                .registerArgument(new Intervals())
                .registerArgument(new Instants())
                .configure(
                        StatementExceptions.class,
                        messages -> messages.setMessageRendering(StatementExceptions.MessageRendering.NONE));
    }

    /**
     * Runs at the isolation level that every statement here assumes, whatever the pool's is. If this process freezes
     * half-way, the server frees its locks after the given time.
     */
    public static <T> T transaction(Handle handle, Duration idleLimit, Function<Handle, T> work) {
        return readCommitted(handle, transaction -> {
            transaction
                    .createQuery("SELECT set_config('idle_in_transaction_session_timeout', :limit, true)")
                    .bind("limit", millis(idleLimit))
                    .mapTo(String.class)
                    .one();
            return work.apply(transaction);
        });
    }

    public static <T> T readCommitted(Handle handle, Function<Handle, T> work) {
        return handle.inTransaction(transaction -> {
            transaction.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            return work.apply(transaction);
        });
    }

    /** For a statement about the {@code :queues} and {@code :kinds} of one worker. */
    public static Query query(Handle handle, String sql, Scope scope) {
        return handle.createQuery(sql)
                .bindArray("queues", String.class, scope.queues())
                .bindArray("kinds", String.class, scope.kinds());
    }

    /** As the value of a server's timeout setting. */
    public static String millis(Duration duration) {
        return Long.toString(Math.min(Integer.MAX_VALUE, duration.toMillis()));
    }

    public static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E word(ResultSet row, String column, Class<E> type) throws SQLException {
        return word(row.getString(column), type);
    }

    public static <E extends Enum<E>> E word(String word, Class<E> type) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }

    /** From a column of the form {@code extract(epoch FROM some_interval)}. */
    public static Duration seconds(ResultSet row, String column) throws SQLException {
        return optionalSeconds(row, column).orElseThrow();
    }

    public static Optional<Duration> optionalSeconds(ResultSet row, String column) throws SQLException {
        BigDecimal seconds = row.getBigDecimal(column);
        return Optional.ofNullable(seconds)
                .map(value -> Duration.of(value.movePointRight(6).longValue(), ChronoUnit.MICROS));
    }

    public static Instant instant(ResultSet row, String column) throws SQLException {
        return optionalInstant(row, column).orElseThrow();
    }

    public static Optional<Instant> optionalInstant(ResultSet row, String column) throws SQLException {
        return Optional.ofNullable(row.getObject(column, OffsetDateTime.class)).map(OffsetDateTime::toInstant);
    }

    public static Optional<String> optionalText(ResultSet row, String column) throws SQLException {
        return Optional.ofNullable(row.getString(column));
    }

    public static <T> List<T> list(ResultSet row, String column, Class<T[]> type) throws SQLException {
        return List.of(array(row, column, type));
    }

    public static <T> T[] array(ResultSet row, String column, Class<T[]> type) throws SQLException {
        return type.cast(row.getArray(column).getArray());
    }

    /** Jdbi caches what {@code parse} returns, so each statement is rewritten once. */
    private record InSchema(SchemaName schema) implements TemplateEngine.Parsing {
        @Override
        public Optional<Function<StatementContext, String>> parse(String sql, ConfigRegistry config) {
            String rewritten = schema.rewrite(sql);
            return Optional.of(context -> rewritten);
        }
    }

    /** Sends a duration in hours and less, never in days, whose length would depend on the session's time zone. */
    private static final class Intervals extends AbstractArgumentFactory<Duration> {
        Intervals() {
            super(Types.OTHER);
        }

        @Override
        protected Argument build(Duration value, ConfigRegistry config) {
            return (position, statement, context) -> statement.setObject(position, value.toString(), Types.OTHER);
        }
    }

    /** Sends an instant with its offset, so that the JVM's zone plays no part. */
    private static final class Instants extends AbstractArgumentFactory<Instant> {
        Instants() {
            super(Types.TIMESTAMP_WITH_TIMEZONE);
        }

        @Override
        protected Argument build(Instant value, ConfigRegistry config) {
            return (position, statement, context) -> statement.setObject(position, value.atOffset(ZoneOffset.UTC));
        }
    }
}
