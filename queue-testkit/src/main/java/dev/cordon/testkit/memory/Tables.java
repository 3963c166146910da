package dev.cordon.testkit.memory;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.cordon.Death;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the store holds. Each call of a role is one transaction, under this object's lock. */
final class Tables {
    final TaskTable tasks = new TaskTable(this::beforeChange);
    final Keys keys = new Keys(this);
    final Replacements replacements = new Replacements(this);
    final NavigableMap<String, ScheduleRow> schedules =
            new TreeMap<>(comparing(name -> name.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned));
    final Map<String, KindRow> kinds = new TreeMap<>();
    final Map<Long, WorkerRow> workers = new LinkedHashMap<>();
    final List<DeathRow> deaths = new ArrayList<>();
    final Map<Line, Instant> lastSuccesses = new HashMap<>();
    final Map<String, BatchRow> batches = new LinkedHashMap<>();

    /** By the first name of each kind, and by flow. */
    final Map<String, Map<Long, RateWindow>> starts = new HashMap<>();

    final Set<String> pausedQueues = new TreeSet<>();
    final Set<String> pausedKinds = new TreeSet<>();

    /** The workers whose locks are held. */
    final Set<Long> locks = new HashSet<>();

    final Set<Long> changed = new HashSet<>();
    long version;
    long lastClaim;
    long lastDeath;

    @Nullable
    Undo undo;

    /** How often workers have been told of new work. */
    long hints;

    Instant upSince = Instant.EPOCH;

    private final InstantSource clock;
    private Instant now;
    private long transaction;

    Tables(InstantSource clock) {
        this.clock = clock;
        this.now = clock.instant();
    }

    /** Makes each call of a role a transaction. */
    <T> T atomic(Class<T> role, T implementation) {
        return role.cast(Proxy.newProxyInstance(
                role.getClassLoader(), new Class<?>[] {role}, (proxy, method, arguments) -> {
                    synchronized (this) {
                        now = clock.instant();
                        transaction++;
                        try {
                            return method.invoke(implementation, arguments);
                        } catch (InvocationTargetException e) {
                            throw requireNonNull(e.getCause());
                        }
                    }
                }));
    }

    /** The time of this transaction. */
    Instant now() {
        return now;
    }

    long transaction() {
        return transaction;
    }

    Duration until(Instant time) {
        return Duration.between(now, time);
    }

    private void beforeChange(TaskRow task) {
        if (undo != null) {
            undo.remember(task);
        }
        touch(task.id);
    }

    void touch(long taskId) {
        changed.add(taskId);
        version++;
    }

    /** The task, if the worker lives and the run holds it. */
    Optional<TaskRow> held(long worker, RunId run) {
        return held(worker, run.task()).filter(task -> task.claim == run.claim());
    }

    /** The task, if the worker lives and holds it. */
    Optional<TaskRow> held(long worker, long taskId) {
        return tasks.find(taskId)
                .filter(task -> task.place == Place.RUNNING && task.worker == worker && workers.containsKey(worker));
    }

    Optional<KindRow> kind(String name) {
        return Optional.ofNullable(kinds.get(name));
    }

    /** The given names of a kind, and those that workers have stored for it. */
    List<String> names(String kind, List<String> aliases) {
        return Stream.of(
                        List.of(kind),
                        aliases,
                        kind(kind).map(row -> row.settings.names()).orElse(List.of()))
                .flatMap(List::stream)
                .toList();
    }

    /** By id. */
    Stream<TaskRow> matching(TaskFilter filter) {
        TaskFilter.Key key = filter.uniqueKey();
        if (key == null) {
            return tasks.matching(filter, now);
        }
        List<String> names = names(key.kind(), List.of());
        Set<TaskRow> keyed = Stream.concat(
                        keys.lastTakers(names, key.value()), replacements.replaced(names, key.value()))
                .collect(Collectors.toSet());
        return tasks.matching(filter, now).filter(keyed::contains);
    }

    /** The kind, if it is neither held nor paused. */
    Optional<KindRow> freeKind(String name) {
        return kind(name)
                .filter(kind -> (kind.heldUntil == null || !kind.heldUntil.isAfter(now))
                        && Collections.disjoint(kind.settings.names(), pausedKinds));
    }

    /** The part of a scope in which tasks may start. */
    Scope free(Scope scope) {
        return new Scope(
                scope.queues().stream()
                        .filter(queue -> !pausedQueues.contains(queue))
                        .toList(),
                scope.kinds().stream()
                        .filter(kind -> freeKind(kind).isPresent())
                        .toList());
    }

    /** The schedule whose unfinished tick the task is, even if it was removed. */
    Optional<ScheduleRow> scheduleOf(TaskRow task) {
        return Optional.ofNullable(task.schedule).map(schedules::get).filter(schedule -> schedule.tick == task.id);
    }

    Optional<Duration> nextFiring(Scope scope) {
        return schedules.values().stream()
                .filter(row -> row.isIn(scope))
                .flatMap(row -> row.dueAt().stream())
                .min(Comparator.naturalOrder())
                .map(this::until);
    }

    /** The tasks that were held at the deaths of these eras, by id. */
    Stream<TaskRow> presentIn(Set<Long> eras) {
        return deaths.stream()
                .filter(death -> eras.contains(death.era()))
                .flatMap(death -> death.tasks.stream().map(Death.HeldTask::id))
                .distinct()
                .sorted()
                .flatMap(id -> tasks.find(id).stream());
    }

    StoredTask entry(TaskRow task) {
        return new StoredTask(
                task.id,
                task.claim,
                task.queue,
                task.kind,
                task.payload.length,
                task.state(now),
                task.lane,
                until(task.runAt),
                task.reason,
                task.counters,
                scheduleOf(task).filter(schedule -> !schedule.removed).isPresent(),
                task.cancelled,
                task.replaced,
                task.shared,
                task.hasAdvanced(),
                task.schedule == null ? 0 : recentDeaths(task.schedule));
    }

    StoredSchedule entry(ScheduleRow schedule) {
        return new StoredSchedule(
                schedule.status(),
                Optional.ofNullable(schedule.triggeredAt),
                Optional.ofNullable(schedule.lastEndedAt),
                recentDeaths(schedule.name),
                now);
    }

    /** The deaths noticed within this time that have no culprit. */
    Stream<DeathRow> unexplained(Duration within) {
        Instant since = now.minus(within);
        return deaths.stream().filter(death -> death.culprit.isEmpty() && death.noticedAt.isAfter(since));
    }

    private int recentDeaths(String schedule) {
        return (int) unexplained(StoredSchedule.RECENTLY)
                .filter(death -> death.schedules.contains(schedule))
                .count();
    }
}
