package dev.cordon.postgres.jdbc;

import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.generic.GenericTypes;
import org.jdbi.v3.core.mapper.ColumnMapper;
import org.jdbi.v3.core.mapper.ColumnMapperFactory;
import org.jdbi.v3.core.mapper.RowMapperFactory;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/**
 * Makes a Jdbi that binds and maps Cordon's types in the same way under any locale, time zone and driver setting.
 *
 * <p>A {@code Duration} is bound as an interval, but read from a number of seconds, as in {@code extract(epoch FROM lease)},
 * because the text of an interval depends on the session's {@code IntervalStyle}.
 */
public final class JdbiFactory {
    private JdbiFactory() {}

    public static Jdbi create(ConnectionFactory connections, SchemaName schema) {
        return Jdbi.create(connections)
                .setTemplateEngine(new InSchema(schema))
                .registerArgument(new Intervals())
                .registerArgument(new Instants())
                .registerArgument((ArgumentFactory.Preparable) (type, config) -> enumArgument(type))
                .registerColumnMapper(Duration.class, (row, column, context) -> duration(row.getBigDecimal(column)))
                .registerColumnMapper(Instant.class, (row, column, context) -> SqlValues.instant(row, column))
                .registerColumnMapper(
                        (ColumnMapperFactory) (type, config) -> enumOrArrayMapper(GenericTypes.getErasedType(type)))
                .registerRowMapper((RowMapperFactory)
                        (type, config) -> type instanceof Class<?> wanted && wanted.isRecord()
                                ? Optional.of(RecordMapper.of(wanted))
                                : Optional.empty())
                .configure(
                        StatementExceptions.class,
                        messages -> messages.setMessageRendering(StatementExceptions.MessageRendering.NONE));
    }

    private static @Nullable Duration duration(@Nullable BigDecimal seconds) {
        return seconds == null ? null : Duration.of(seconds.movePointRight(6).longValue(), ChronoUnit.MICROS);
    }

    private static Optional<Function<Object, Argument>> enumArgument(Type type) {
        return Enum.class.isAssignableFrom(GenericTypes.getErasedType(type))
                ? Optional.of(value -> (position, statement, context) ->
                        statement.setString(position, SqlValues.word((Enum<?>) value)))
                : Optional.empty();
    }

    @SuppressWarnings("unchecked") // The class is an enum, which the compiler cannot know.
    private static Optional<ColumnMapper<?>> enumOrArrayMapper(Class<?> type) {
        if (type.isEnum()) {
            return Optional.of((row, column, context) -> {
                String word = row.getString(column);
                return word == null ? null : SqlValues.word(word, type.asSubclass(Enum.class));
            });
        }
        if (type == List.class || type == Set.class) {
            return Optional.of((row, column, context) -> {
                List<Object> elements = List.of((Object[]) row.getArray(column).getArray());
                return type == Set.class ? Set.copyOf(elements) : elements;
            });
        }
        return Optional.empty();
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
