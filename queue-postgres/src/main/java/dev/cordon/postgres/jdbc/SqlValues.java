package dev.cordon.postgres.jdbc;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts values to and from their SQL form, for statements that do not go through Jdbi's mappers. */
public final class SqlValues {
    private SqlValues() {}

    /** Formats a duration for one of the server's timeout settings. */
    public static String millis(Duration duration) {
        return Long.toString(Math.min(Integer.MAX_VALUE, duration.toMillis()));
    }

    /** An enum constant is stored as its name in lower case. */
    public static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E word(String word, Class<E> type) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }

    /** One value of a row. */
    public interface Column<T> {
        @Nullable
        Object of(T row);
    }

    public static <T> @Nullable String[] texts(Collection<T> rows, Column<T> column) {
        return rows.stream().map(row -> Objects.toString(column.of(row), null)).toArray(String[]::new);
    }

    /** Returns the elements of an array, or its rows if it has two dimensions. A null array has none. */
    public static <T> List<T> rows(ResultSet row, String column, Class<T> type) throws SQLException {
        Array array = row.getArray(column);
        if (array == null) {
            return List.of();
        }
        Object[] elements = (Object[]) array.getArray();
        List<T> rows = new ArrayList<>(elements.length);
        for (Object element : elements) {
            rows.add(type.cast(element));
        }
        return rows;
    }

    public static <T> T[] array(ResultSet row, String column, Class<T[]> type) throws SQLException {
        return type.cast(row.getArray(column).getArray());
    }

    public static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    /** Reads a duration from a number of microseconds. */
    public static @Nullable Duration micros(ResultSet row, int column) throws SQLException {
        Long micros = row.getObject(column, Long.class);
        return micros == null ? null : Duration.of(micros, ChronoUnit.MICROS);
    }
}
