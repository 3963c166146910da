package dev.cordon.testkit.memory.table;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.cordon.Death;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.PastDeath;
import dev.cordon.spi.flow.RateWindow;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.util.Durations;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All of the store's data. Each call of a role is one transaction, under this object's lock. */
public final class MemoryTables {
    public final TaskTable tasks = new TaskTable(this::beforeChange);
    public final UniqueKeyTable keys = new UniqueKeyTable(this);
    public final ReplacementTable replacements = new ReplacementTable(this);
    public final StuckRunTable stuckRuns = new StuckRunTable(this);
    public final StepTable steps = new StepTable(this);

    /** The children and clean-up tasks that were enqueued, until a test takes them. */
    public final List<TaskRow> enqueuedByTasks = new ArrayList<>();

    public final NavigableMap<String, ScheduleRow> schedules =
            new TreeMap<>(comparing(name -> name.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned));
    public final Map<String, KindRow> kinds = new TreeMap<>();
    public final Map<Long, WorkerRow> workers = new LinkedHashMap<>();
    public final List<DeathRow> deaths = new ArrayList<>();
    public final List<ActivityRow> activity = new ArrayList<>();
    public final Map<QueueAndKind, Instant> lastSuccesses = new HashMap<>();
    public final Map<String, BatchRow> batches = new LinkedHashMap<>();

    /** Keyed by the first name of each kind, and then by flow. */
    public final Map<String, Map<Long, RateWindow>> rateWindows = new HashMap<>();

    public final KeyHoldTable keyHolds = new KeyHoldTable();

    public final Set<String> pausedQueues = new TreeSet<>();
    public final Set<String> pausedKinds = new TreeSet<>();

    /** The workers that have their locks. */
    public final Set<Long> locks = new HashSet<>();

    public final Set<Long> changed = new HashSet<>();
    public long version;
    public long lastClaim;
    public long lastDeath;

    public @Nullable UndoLog undo;

    /** How often workers have been told of new work. */
    public long notifications;

    public Instant upSince = Instant.EPOCH;

    private final InstantSource clock;
    private Instant now;
    private long transaction;

    public MemoryTables(InstantSource clock) {
        this.clock = clock;
        this.now = clock.instant();
    }

    /** Makes each call of a role a transaction. */
    public <T> T atomic(Class<T> role, T implementation) {
        return role.cast(Proxy.newProxyInstance(
                role.getClassLoader(), new Class<?>[] {role}, (proxy, method, arguments) -> {
                    synchronized (this) {
                        now = clock.instant();
                        beginTransaction();
                        try {
                            return method.invoke(implementation, arguments);
                        } catch (InvocationTargetException e) {
                            throw requireNonNull(e.getCause());
                        }
                    }
                }));
    }

    /** The time of this transaction. */
    public Instant now() {
        return now;
    }

    public void beginTransaction() {
        transaction++;
    }

    public long transaction() {
        return transaction;
    }

    public Duration until(Instant time) {
        return Duration.between(now, time);
    }

    private void beforeChange(TaskRow task) {
        if (undo != null) {
            undo.remember(task);
        }
        markChanged(task.id);
    }

    public void markChanged(long taskId) {
        changed.add(taskId);
        version++;
    }

    /** The task, if the worker is alive and still owns it through this run. */
    public Optional<TaskRow> owned(long worker, RunId run) {
        return tasks.find(run.task())
                .filter(task -> task.phase == TaskPhase.RUNNING
                        && task.worker == worker
                        && task.claim == run.claim()
                        && workers.containsKey(worker));
    }

    /** Whether upkeep has a parked task to start, or an expired one to end. */
    public boolean hasUnsettled() {
        return replacements.anyCanStart()
                || !stuckRuns.ended().isEmpty()
                || !tasks.expired(now).isEmpty();
    }

    public boolean hasBatchToEnd() {
        return batches.values().stream().anyMatch(BatchRow::isReadyToEnd);
    }

    public Optional<KindRow> kind(String name) {
        return Optional.ofNullable(kinds.get(name));
    }

    public boolean keepsNoHistory(String kind) {
        return kind(kind)
                .filter(row -> row.settings.retention().maxAge().isZero())
                .isPresent();
    }

    /** The given names of a kind, and those that workers have stored for it. */
    public List<String> names(String kind, List<String> aliases) {
        return Stream.of(
                        List.of(kind),
                        aliases,
                        kind(kind).map(row -> row.settings.names()).orElse(List.of()))
                .flatMap(List::stream)
                .toList();
    }

    /** In the order of their ids. */
    public Stream<TaskRow> matching(TaskFilter filter) {
        return MemoryTaskFilter.matching(this, filter, now);
    }

    /** The kind, if it is neither held nor paused. */
    public Optional<KindRow> startableKind(String name) {
        return kind(name)
                .filter(kind -> (kind.heldUntil == null || !kind.heldUntil.isAfter(now))
                        && Collections.disjoint(kind.settings.names(), pausedKinds));
    }

    /** The part of a scope in which tasks may start. */
    public Scope startable(Scope scope) {
        return new Scope(
                scope.queues().stream()
                        .filter(queue -> !pausedQueues.contains(queue))
                        .toList(),
                scope.kinds().stream()
                        .filter(kind -> startableKind(kind).isPresent())
                        .toList());
    }

    /** The schedule whose unfinished tick the task is, even if it was removed. */
    Optional<ScheduleRow> scheduleOf(TaskRow task) {
        return Optional.ofNullable(task.schedule).map(schedules::get).filter(schedule -> schedule.tick == task.id);
    }

    public Optional<Duration> nextFiring(Scope scope) {
        return schedules.values().stream()
                .filter(row -> row.isIn(scope))
                .flatMap(row -> row.dueAt().stream())
                .min(Comparator.naturalOrder())
                .map(this::until);
    }

    /** The tasks that were interrupted by the deaths of these epochs, by id. */
    public Stream<TaskRow> interruptedIn(Set<Long> epochs) {
        return deaths.stream()
                .filter(death -> epochs.contains(death.epoch()))
                .flatMap(death -> death.tasks.stream().map(Death.HeldTask::id))
                .distinct()
                .sorted()
                .flatMap(id -> tasks.find(id).stream());
    }

    public StoredTask stored(TaskRow task) {
        return new StoredTask(
                task.id,
                task.claim,
                task.queue,
                task.kind,
                task.payload.length,
                Optional.ofNullable(task.key).map(UniqueKey::value),
                Optional.ofNullable(task.flowKey),
                task.state(now),
                task.lane,
                until(task.runAt),
                task.reason,
                task.counters,
                scheduleOf(task).filter(schedule -> !schedule.removed).isPresent(),
                task.cancelled,
                task.replaced,
                task.shared,
                task.hasExpired(now),
                task.work());
    }

    public StoredSchedule stored(ScheduleRow schedule) {
        return new StoredSchedule(
                schedule.status(),
                Optional.ofNullable(schedule.triggeredAt),
                Optional.ofNullable(schedule.lastEndedAt),
                recentDeaths(schedule.name),
                now);
    }

    /** The deaths noticed within this time that have no culprit. */
    public Stream<DeathRow> deathsWithoutCulprit(Duration within) {
        Instant since = now.minus(within);
        return deaths.stream().filter(death -> death.culprit.isEmpty() && death.noticedAt.isAfter(since));
    }

    private StoredSchedule.RecentDeaths recentDeaths(String schedule) {
        List<DeathRow> recent =
                deathsWithoutCulprit(StoredSchedule.DEATH_WINDOW).toList();
        List<Duration> ages = recent.stream()
                .flatMap(death -> Stream.ofNullable(death.tickAges.get(schedule)))
                .toList();
        return new StoredSchedule.RecentDeaths(
                ages.size(),
                ages.stream().reduce(Duration.ZERO, Durations::longer),
                ages.isEmpty() ? 0 : recent.size());
    }

    /** See {@link PastDeath}. The latest is first. */
    public List<PastDeath> pastDeaths() {
        List<DeathRow> latest =
                new ArrayList<>(deaths.subList(Math.max(0, deaths.size() - PastDeath.SEARCHED), deaths.size()));
        Collections.reverse(latest);
        return latest.stream()
                .filter(death -> death.culprit.isEmpty()
                        && death.tasks.stream()
                                .flatMap(held -> tasks.find(held.id()).stream())
                                .noneMatch(task ->
                                        task.state(now) != TaskState.FAILED && task.counters.interruptions() > 0))
                .limit(PastDeath.SAMPLE)
                .map(death -> new PastDeath(
                        death.epoch(),
                        Duration.between(death.worker.startedAt, now),
                        Duration.between(death.worker.heartbeatAt, now)))
                .toList();
    }
}
