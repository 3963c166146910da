package dev.cordon.client;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.cordon.Changes;
import dev.cordon.RawPayload;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.policy.Interventions;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import dev.cordon.spi.Operations;
import dev.cordon.spi.TaskFilter;
import dev.cordon.text.Require;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

record Selection(Operations store, TaskFilter filter) implements TaskSelection {
    static final int MAX_LISTED = 10_000;
    private static final int MAX_BYTES_READ = 256 << 20;

    @Override
    public TaskSelection withId(long... ids) {
        return new Selection(store, filter.withIds(Arrays.stream(ids).boxed().collect(toUnmodifiableSet())));
    }

    @Override
    public TaskSelection withUniqueKey(String kind, String key) {
        return new Selection(
                store,
                filter.withUniqueKey(new TaskFilter.Key(Require.name("Kind", kind), Require.key("Unique key", key))));
    }

    @Override
    public TaskSelection ofKind(String kind) {
        return new Selection(store, filter.withKind(Require.name("Kind", kind)));
    }

    @Override
    public TaskSelection inQueue(String queue) {
        return new Selection(store, filter.withQueue(Require.name("Queue", queue)));
    }

    @Override
    public TaskSelection ofSchedule(String name) {
        return new Selection(store, filter.withSchedule(StoredSchedules.checked(name)));
    }

    @Override
    public TaskSelection inBatch(String name) {
        return new Selection(store, filter.withBatch(StoredBatches.checked(name)));
    }

    @Override
    public TaskSelection withFlowKey(String key) {
        return new Selection(store, filter.withFlowKey(Require.key("Flow key", key)));
    }

    @Override
    public TaskSelection inState(TaskState... states) {
        return new Selection(store, filter.withStates(Set.copyOf(Arrays.asList(states))));
    }

    @Override
    public TaskSelection after(long id) {
        return new Selection(store, filter.after(id));
    }

    @Override
    public TaskSelection before(long id) {
        return new Selection(store, filter.before(id));
    }

    @Override
    public TaskSelection suspects() {
        return new Selection(store, filter.onlySuspects());
    }

    @Override
    public TaskSelection containing(String text) {
        return new Selection(store, filter.withText(Require.key("The text to look for", text)));
    }

    @Override
    public List<TaskStatus> list(Order order, int limit) {
        return store.ledger()
                .list(filter, Objects.requireNonNull(order, "order"), Require.between("limit", limit, 1, MAX_LISTED));
    }

    @Override
    public Map<Long, RawPayload> payloads(int limit, int maxBytes) {
        Require.between("limit", limit, 1, MAX_LISTED);
        return store.ledger().payloads(filter, limit, Require.between("maxBytes", maxBytes, 1, MAX_BYTES_READ / limit));
    }

    @Override
    public long count() {
        return store.ledger().count(filter);
    }

    @Override
    public Changes release() {
        return move(Interventions.RELEASABLE, Interventions::release);
    }

    @Override
    public Changes retry() {
        return move(Interventions.RETRYABLE, Interventions::retry);
    }

    @Override
    public Changes postpone(Duration duration) {
        Require.positive("The time to postpone by", duration);
        return move(Interventions.POSTPONABLE, task -> Interventions.postpone(task, duration));
    }

    @Override
    public Changes cancel() {
        return move(Interventions.CANCELLABLE, Interventions::cancel);
    }

    @Override
    public Changes delete() {
        return new Changes(store.controls().delete(filter, Interventions::cancel), List.of());
    }

    void cancelBatch(String name) {
        new Selection(store, filter.withBatch(name)).move(Interventions.CANCELLABLE, Interventions::cancelWithBatch);
    }

    private Changes move(Set<TaskState> applicable, Function<Entry, Optional<Move>> rule) {
        Set<TaskState> states =
                filter.states().stream().filter(applicable::contains).collect(toUnmodifiableSet());
        return store.controls().move(filter.withStates(states), rule);
    }
}
