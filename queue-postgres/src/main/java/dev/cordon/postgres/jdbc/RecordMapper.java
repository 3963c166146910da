package dev.cordon.postgres.jdbc;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.generic.GenericTypes;
import org.jdbi.v3.core.mapper.ColumnMapper;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Maps a row to a record. Each component is read from the column of the same name in snake case, by Jdbi's column mappers.
 *
 * <ul>
 *   <li>A nested record is read from the same row.
 *   <li>For an {@code Optional} record, the columns begin with the component's name, as in {@code progress_done}. It is
 *       empty if the first of them is null.
 * </ul>
 *
 * <p>{@code mapTo} uses this for every record. Jdbi's own mapper needs annotations on nested records, and the API has none.
 */
public final class RecordMapper<T> implements RowMapper<T> {
    private static final Map<Class<?>, Layout> layouts = new ConcurrentHashMap<>();

    /** Jdbi searches for a mapper again for each statement. Every Jdbi here has the same ones. */
    private static final Map<Type, ColumnMapper<?>> columnMappers = new ConcurrentHashMap<>();

    private final Class<T> type;
    private final String prefix;
    private final Layout layout;
    private final Map<String, RowMapper<?>> overrides = new HashMap<>();

    private RecordMapper(Class<T> type, String prefix) {
        this.type = type;
        this.prefix = prefix;
        this.layout = layouts.computeIfAbsent(type, Layout::of);
    }

    public static <T> RecordMapper<T> of(Class<T> type) {
        return new RecordMapper<>(type, "");
    }

    /** Reads one component with the given mapper instead. */
    public RecordMapper<T> with(String component, RowMapper<?> mapper) {
        overrides.put(component, mapper);
        return this;
    }

    @Override
    public T map(ResultSet row, StatementContext context) throws SQLException {
        return specialize(row, context).map(row, context);
    }

    @Override
    public RowMapper<T> specialize(ResultSet rows, StatementContext statement) throws SQLException {
        List<RowMapper<?>> mappers = new ArrayList<>();
        for (Component component : layout.components()) {
            RowMapper<?> override = overrides.get(component.name());
            mappers.add(
                    override == null ? mapperFor(component, rows, statement) : override.specialize(rows, statement));
        }
        return (row, context) -> {
            Object[] values = new Object[mappers.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = mappers.get(i).map(row, context);
            }
            return type.cast(layout.construct(values));
        };
    }

    private RowMapper<?> mapperFor(Component component, ResultSet rows, StatementContext statement)
            throws SQLException {
        Class<?> erased = GenericTypes.getErasedType(component.type());
        if (erased.isRecord()) {
            return new RecordMapper<>(erased, prefix).specialize(rows, statement);
        }
        if (erased == Optional.class
                && ((ParameterizedType) component.type()).getActualTypeArguments()[0] instanceof Class<?> content
                && content.isRecord()) {
            return new RecordMapper<>(content, prefix + component.column() + "_").optional(rows, statement);
        }
        int column = rows.findColumn(prefix + component.column());
        ColumnMapper<?> mapper = columnMappers.computeIfAbsent(
                component.type(),
                wanted -> statement.findColumnMapperFor(wanted).orElseThrow());
        return (row, context) -> mapper.map(row, column, context);
    }

    private RowMapper<Optional<T>> optional(ResultSet rows, StatementContext statement) throws SQLException {
        int first = rows.findColumn(prefix + layout.components().get(0).column());
        RowMapper<T> mapper = specialize(rows, statement);
        return (row, context) ->
                row.getObject(first) == null ? Optional.empty() : Optional.of(mapper.map(row, context));
    }

    private record Component(String name, String column, Type type) {
        static Component of(RecordComponent component) {
            String name = component.getName();
            return new Component(
                    name, name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT), component.getGenericType());
        }
    }

    private record Layout(Constructor<?> constructor, List<Component> components) {
        static Layout of(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            try {
                Constructor<?> constructor = type.getDeclaredConstructor(
                        components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                return new Layout(
                        constructor, components.stream().map(Component::of).toList());
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException(e);
            }
        }

        Object construct(Object[] values) {
            try {
                return constructor.newInstance(values);
            } catch (ReflectiveOperationException e) {
                // The worker must see an OutOfMemoryError as itself.
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException invalid ? invalid : new IllegalStateException(e);
            }
        }
    }
}
