package dev.cordon.postgres.task;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * Sends several statements in one round trip. They run in order, and each sees what those before it wrote. Their results
 * are ignored. A statement takes its rows as one array for each column.
 */
final class Pipeline {
    private final List<String> statements = new ArrayList<>();
    private final List<@Nullable Object> arguments = new ArrayList<>();

    /** Adds a statement, unless it has no rows. Bind its parameters, in order, before adding the next. */
    <T> Parameters<T> add(String sql, List<T> rows) {
        if (rows.isEmpty()) {
            return new Parameters<>(rows, new ArrayList<>());
        }
        statements.add(sql);
        return new Parameters<>(rows, arguments);
    }

    /** Adds a statement whose first parameter is an array of ids, unless there are none. */
    Parameters<Long> addForIds(String sql, List<Long> ids) {
        return add(sql, ids).longs(Long::longValue);
    }

    void execute(Handle handle) {
        if (statements.isEmpty()) {
            return;
        }
        Update update = handle.createUpdate(String.join(";\n", statements));
        for (int i = 0; i < arguments.size(); i++) {
            Object argument = arguments.get(i);
            update.bind(i, (position, statement, context) -> statement.setObject(position, argument));
        }
        update.execute();
    }

    /** Binds the parameters of one statement. */
    record Parameters<T>(List<T> rows, List<@Nullable Object> arguments) {
        Parameters<T> longs(ToLongFunction<T> column) {
            return value(rows.stream().mapToLong(column).toArray());
        }

        Parameters<T> ints(ToIntFunction<T> column) {
            return value(rows.stream().mapToInt(column).toArray());
        }

        Parameters<T> doubles(ToDoubleFunction<T> column) {
            return value(rows.stream().mapToDouble(column).toArray());
        }

        Parameters<T> booleans(Predicate<T> column) {
            return value(rows.stream().map(column::test).toArray(Boolean[]::new));
        }

        Parameters<T> texts(Function<T, @Nullable String> column) {
            return value(rows.stream().map(column).toArray(String[]::new));
        }

        /** Binds one value of a type that the driver knows. */
        Parameters<T> value(@Nullable Object value) {
            arguments.add(value);
            return this;
        }
    }
}
