package dev.cordon.testkit.memory.table;

import dev.cordon.TaskEvent;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Remembers how rows were before an operator's change, so that a rollback in a test can put them back. */
public final class UndoLog {
    private final MemoryTables tables;
    private final Map<Long, Runnable> tasks = new TreeMap<>();
    private final List<Row> others = new ArrayList<>();

    /** A row as it was, and what puts it back into its table. */
    private record Row(Fields fields, Runnable reinsert) {}

    public UndoLog(MemoryTables tables) {
        this.tables = tables;
        tables.schedules.forEach(
                (name, row) -> others.add(new Row(new Fields(row), () -> tables.schedules.put(name, row))));
        tables.batches.forEach(
                (name, row) -> others.add(new Row(new Fields(row), () -> tables.batches.put(name, row))));
    }

    /** Called before each change of a task. */
    void remember(TaskRow task) {
        tasks.computeIfAbsent(
                task.id, id -> tables.tasks.find(id).isPresent() ? restoring(task) : () -> tables.tasks.remove(task));
    }

    public Runnable finish() {
        List<Row> changed =
                others.stream().filter(row -> row.fields.haveChanged()).toList();
        return () -> {
            changed.forEach(row -> {
                row.fields.restore();
                row.reinsert.run();
            });
            tasks.values().forEach(Runnable::run);
            tables.version++;
        };
    }

    private Runnable restoring(TaskRow task) {
        Fields fields = new Fields(task);
        List<TaskEvent> history = List.copyOf(task.history);
        Runnable keys = tables.keys.restoring(task);
        return () -> {
            tables.tasks.update(task, fields::restore);
            task.history.clear();
            task.history.addAll(history);
            keys.run();
        };
    }

    /** The values of a row's fields that are not final. By reflection, so that no new field can be forgotten. */
    private static final class Fields {
        private final Object row;
        private final Map<Field, @Nullable Object> values = new HashMap<>();

        Fields(Object row) {
            this.row = row;
            try {
                for (Field field : row.getClass().getDeclaredFields()) {
                    if (!Modifier.isFinal(field.getModifiers())) {
                        values.put(field, field.get(row));
                    }
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("A row has a private field", e);
            }
        }

        boolean haveChanged() {
            return !values.equals(new Fields(row).values);
        }

        void restore() {
            try {
                for (Map.Entry<Field, @Nullable Object> value : values.entrySet()) {
                    value.getKey().set(row, value.getValue());
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("A row has a private field", e);
            }
        }
    }
}
