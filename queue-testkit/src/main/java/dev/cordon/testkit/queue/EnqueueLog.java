package dev.cordon.testkit.queue;

import dev.cordon.Enqueued;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.UniqueKey;
import dev.cordon.encoding.Encoder;
import dev.cordon.testkit.memory.StoreTestHooks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Records enqueued tasks, in order. Payloads are kept encoded, since a publisher may change its object. */
public final class EnqueueLog {
    private static final int PAYLOADS_SHOWN = 10;

    private final Encoder encoder;
    private final StoreTestHooks store;
    private final List<Added> added = new ArrayList<>();

    /** @param task null for a child or a clean-up task */
    private record Added(long id, String kind, @Nullable Task<?> task, ByteBuffer payload) {
        boolean isOf(TaskKind<?> wanted) {
            return kind.equals(wanted.name());
        }
    }

    public EnqueueLog(Encoder encoder, StoreTestHooks store) {
        this.store = store;
        this.encoder = encoder;
    }

    /** Records the tasks that were not rejected as duplicates. */
    public synchronized void add(List<? extends Task<?>> tasks, List<Enqueued> results) {
        addThoseOfTasks();
        Iterator<? extends Task<?>> each = tasks.iterator();
        for (Enqueued result : results) {
            Task<?> task = each.next();
            if (result.outcome() != Enqueued.Outcome.TURNED_AWAY) {
                added.add(new Added(result.id(), task.kind().name(), task, encode(task)));
            }
        }
    }

    public synchronized void forget(long id) {
        added.removeIf(entry -> entry.id() == id);
    }

    /** Removes the last record of an id, and returns a task that restores the one before. */
    public synchronized Optional<Task<?>> undoReplacement(long id) {
        return last(entry -> entry.id() == id).flatMap(replacement -> {
            added.remove(added.lastIndexOf(replacement));
            UniqueKey replacing =
                    Objects.requireNonNull(replacement.task()).uniqueKey().orElseThrow();
            return last(entry -> entry.id() == id).map(Added::task).map(old -> old.uniqueBy(replacing));
        });
    }

    public synchronized <T> List<T> payloads(TaskKind<T> kind) {
        addThoseOfTasks();
        return added.stream()
                .filter(entry -> entry.isOf(kind))
                .map(entry -> decode(entry, kind))
                .toList();
    }

    /** Matches by bytes, since a payload may lack {@code equals}, and then by that, since a set's bytes can vary. */
    public synchronized <T> long lastId(TaskKind<T> kind, T payload) {
        addThoseOfTasks();
        ByteBuffer wanted = encode(kind.task(payload).flowKey("any")); // Some kinds need a key.
        return last(entry -> entry.isOf(kind) && entry.payload().equals(wanted))
                .or(() -> last(entry -> entry.isOf(kind) && Objects.deepEquals(decode(entry, kind), payload)))
                .orElseThrow(() -> missing(kind, payload))
                .id();
    }

    private void addThoseOfTasks() {
        store.takeEnqueuedByTasks()
                .forEach(task -> added.add(new Added(task.id(), task.kind(), null, ByteBuffer.wrap(task.payload()))));
    }

    private AssertionError missing(TaskKind<?> kind, Object payload) {
        List<?> all = payloads(kind);
        int more = all.size() - PAYLOADS_SHOWN;
        return new AssertionError("Expected a task of \"%s\" with payload %s, but those enqueued are %s."
                .formatted(kind, payload, more > 0 ? all.subList(0, PAYLOADS_SHOWN) + " and " + more + " more" : all));
    }

    private Optional<Added> last(Predicate<Added> wanted) {
        for (int index = added.size() - 1; index >= 0; index--) {
            if (wanted.test(added.get(index))) {
                return Optional.of(added.get(index));
            }
        }
        return Optional.empty();
    }

    private ByteBuffer encode(Task<?> task) {
        return ByteBuffer.wrap(encoder.task(task).payload());
    }

    private <T> T decode(Added entry, TaskKind<T> kind) {
        try {
            return encoder.codec().decode(entry.payload().array(), kind.payloadType());
        } catch (IOException e) {
            throw new AssertionError(
                    "The payload of task %s of \"%s\" does not decode, so no handler would get it."
                            .formatted(entry.id(), kind),
                    e);
        }
    }
}
