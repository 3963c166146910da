package dev.cordon.client;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.cordon.ChangePreview;
import dev.cordon.ChangePreview.Refusal;
import dev.cordon.Changes;
import dev.cordon.RawPayload;
import dev.cordon.TaskChange;
import dev.cordon.TaskError;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.spi.ClientStore;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import dev.cordon.util.Require;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

record StoreTaskSelection(ClientStore store, TaskFilter filter) implements TaskSelection {
    static final int MAX_LISTED = 10_000;
    private static final int MAX_IDS = 100_000;
    private static final int MAX_BYTES_READ = 256 << 20;

    @Override
    public TaskSelection withId(long... ids) {
        return new StoreTaskSelection(
                store, filter.withIds(Arrays.stream(ids).boxed().collect(toUnmodifiableSet())));
    }

    @Override
    public TaskSelection withUniqueKey(String kind, String key) {
        return new StoreTaskSelection(
                store,
                filter.withUniqueKey(new TaskFilter.Key(Require.name("Kind", kind), Require.key("Unique key", key))));
    }

    @Override
    public TaskSelection ofKind(String kind) {
        return new StoreTaskSelection(store, filter.withKind(Require.name("Kind", kind)));
    }

    @Override
    public TaskSelection inQueue(String queue) {
        return new StoreTaskSelection(store, filter.withQueue(Require.name("Queue", queue)));
    }

    @Override
    public TaskSelection ofSchedule(String name) {
        return new StoreTaskSelection(store, filter.withSchedule(StoreSchedules.checked(name)));
    }

    @Override
    public TaskSelection inBatch(String name) {
        return new StoreTaskSelection(store, filter.withBatch(StoreBatches.checked(name)));
    }

    @Override
    public TaskSelection childrenOf(long parentId) {
        return new StoreTaskSelection(store, filter.withParent(parentId));
    }

    @Override
    public TaskSelection withFlowKey(String key) {
        return new StoreTaskSelection(store, filter.withFlowKey(Require.key("Flow key", key)));
    }

    @Override
    public TaskSelection inState(TaskState... states) {
        return new StoreTaskSelection(store, filter.withStates(Set.copyOf(Arrays.asList(states))));
    }

    @Override
    public TaskSelection after(long id) {
        return new StoreTaskSelection(store, filter.after(id));
    }

    @Override
    public TaskSelection before(long id) {
        return new StoreTaskSelection(store, filter.before(id));
    }

    @Override
    public TaskSelection suspects() {
        return new StoreTaskSelection(store, filter.onlySuspects());
    }

    @Override
    public TaskSelection containing(String text) {
        return new StoreTaskSelection(store, filter.withText(Require.key("The text to look for", text)));
    }

    @Override
    public List<TaskStatus> list(Order order, int limit) {
        return store.queries()
                .list(filter, Objects.requireNonNull(order, "order"), Require.between("limit", limit, 1, MAX_LISTED));
    }

    @Override
    public Map<Long, RawPayload> payloads(int limit, int maxBytes) {
        Require.between("limit", limit, 1, MAX_LISTED);
        return store.queries()
                .payloads(filter, limit, Require.between("maxBytes", maxBytes, 1, MAX_BYTES_READ / limit));
    }

    @Override
    public long count() {
        return store.queries().count(filter);
    }

    @Override
    public List<Long> ids(int limit) {
        return store.queries().ids(filter, Require.between("limit", limit, 1, MAX_IDS));
    }

    @Override
    public List<TaskError> errors(int limit) {
        return store.queries().errors(filter, Require.between("limit", limit, 1, MAX_IDS));
    }

    @Override
    public Changes apply(TaskChange change) {
        if (change instanceof TaskChange.Delete) {
            return new Changes(store.admin().delete(filter, AdminPolicy::endForDeletion), List.of());
        }
        return new StoreTaskSelection(
                        store, change instanceof TaskChange.RetryFrom from ? filter.withStep(from.step()) : filter)
                .transition(change.states(), task -> AdminPolicy.decide(change, task));
    }

    @Override
    public List<ChangePreview> preview(TaskChange change, int limit) {
        List<StoredTask> tasks = store.admin().read(ids(Require.between("limit", limit, 1, MAX_LISTED)));
        Map<Long, Refusal> refusals = new HashMap<>();
        tasks.forEach(task -> AdminPolicy.refusal(change, task).ifPresent(refusal -> refusals.put(task.id(), refusal)));
        if (change instanceof TaskChange.RetryFrom from) {
            Set<Long> all = tasks.stream().map(StoredTask::id).collect(toUnmodifiableSet());
            Set<Long> reached =
                    Set.copyOf(store.queries().ids(TaskFilter.ALL.withIds(all).withStep(from.step()), limit));
            all.stream()
                    .filter(id -> !reached.contains(id))
                    .forEach(id -> refusals.putIfAbsent(id, Refusal.NO_SUCH_STEP));
        }
        if (!(change instanceof TaskChange.Delete)) {
            refusals.putAll(store.admin()
                    .retryConflicts(tasks.stream()
                            .filter(task -> task.state() == TaskState.FAILED && !refusals.containsKey(task.id()))
                            .map(StoredTask::id)
                            .toList()));
        }
        return tasks.stream()
                .map(task -> new ChangePreview(task.id(), task.state(), Optional.ofNullable(refusals.get(task.id()))))
                .toList();
    }

    void cancelBatch(String name) {
        new StoreTaskSelection(store, filter.withBatch(name))
                .transition(new TaskChange.Cancel().states(), AdminPolicy::cancelWithBatch);
    }

    private Changes transition(Set<TaskState> applicable, Function<StoredTask, Optional<Transition>> rule) {
        Set<TaskState> states =
                filter.states().stream().filter(applicable::contains).collect(toUnmodifiableSet());
        return store.admin().transition(filter.withStates(states), rule);
    }
}
