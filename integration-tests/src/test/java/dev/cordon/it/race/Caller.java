package dev.cordon.it.race;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskSelection;
import dev.cordon.UniqueKey;
import dev.cordon.it.race.RacePayload.Role;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes random calls of a mix.
 *
 * @param newestTask the greatest id that any caller or handler has seen, for choosing recent tasks by id
 */
record Caller(Mix mix, Random random, AtomicLong newestTask) {
    private static final AtomicLong SERIALS = new AtomicLong();

    List<Call> call(Publisher queue) {
        Action action = anyOf(mix.actions());
        return switch (action) {
            case ENQUEUE -> enqueue(queue, List.of(task(Action.ENQUEUE, anyBatchOrNone())));
            case ENQUEUE_UNIQUE, REPLACE, DEBOUNCE -> enqueue(queue, List.of(task(action, anyBatchOrNone())));
            case ENQUEUE_SEVERAL -> enqueue(queue, severalTasks(anyBatchOrNone()));
            case CANCEL -> change(queue, action, tasks -> tasks.cancel().count());
            case RETRY -> change(queue, action, tasks -> tasks.retry().count());
            case POSTPONE ->
                change(queue, action, tasks -> tasks.postpone(millis(40)).count());
            case DELETE -> change(queue, action, tasks -> tasks.delete().count());
            case CREATE_BATCH -> createBatch(queue, anyOf(mix.batches()));
            case CANCEL_BATCH -> {
                String name = anyOf(mix.batches());
                yield List.of(Call.of(action, Call.batch(name), queue.batches().cancel(name)));
            }
            case DECLARE_SCHEDULE -> {
                RacePayload tick = payload(Role.TICK, "", "");
                Duration period = Duration.ofMillis(20);
                Schedule timing = random.nextBoolean() ? Schedule.every(period) : Schedule.afterEachRun(period);
                yield List.of(Call.of(action, Call.SCHEDULE, queue.schedule(Call.SCHEDULE, timing, tick.task()), tick));
            }
            case PAUSE_SCHEDULE -> changeSchedule(action, queue.schedules()::pause);
            case RESUME_SCHEDULE -> changeSchedule(action, queue.schedules()::resume);
            case TRIGGER_SCHEDULE -> changeSchedule(action, queue.schedules()::trigger);
            case DELETE_SCHEDULE -> changeSchedule(action, queue.schedules()::delete);
        };
    }

    /** From one millisecond to the given number. */
    Duration millis(int most) {
        return Duration.ofMillis(1 + random.nextInt(most));
    }

    <T> T anyOf(List<T> choices) {
        return Mix.anyOf(choices, random);
    }

    void saw(long task) {
        newestTask.accumulateAndGet(task, Math::max);
    }

    private List<Call> enqueue(Publisher queue, List<Task<RacePayload>> tasks) {
        try {
            return calls(tasks, queue.enqueueAll(tasks));
        } catch (IllegalStateException e) {
            if (!String.valueOf(e.getMessage()).contains("has ended or was cancelled")) {
                throw e;
            }
            return tasks.stream()
                    .map(task ->
                            Call.of(Action.ENQUEUE, Call.batch(task.payload().batch()), false, task.payload()))
                    .toList();
        }
    }

    private List<Call> createBatch(Publisher queue, String name) {
        RacePayload followUp = payload(Role.FOLLOW_UP, "", name);
        List<Task<RacePayload>> tasks = severalTasks(name);
        EnqueuedBatch batch = queue.enqueueBatch(Batch.named(name).then(followUp.task()), tasks);
        if (!batch.created()) {
            return enqueue(queue, tasks);
        }
        return Stream.concat(
                        Stream.of(Call.of(Action.CREATE_BATCH, Call.batch(name), true, followUp)),
                        calls(tasks, batch.tasks()).stream())
                .toList();
    }

    private List<Call> calls(List<Task<RacePayload>> tasks, List<Enqueued> results) {
        results.forEach(result -> saw(result.id()));
        return IntStream.range(0, tasks.size())
                .mapToObj(i -> Call.enqueue(tasks.get(i).payload(), results.get(i)))
                .toList();
    }

    private List<Call> change(Publisher queue, Action action, Function<TaskSelection, Long> change) {
        record Choice(String target, TaskSelection tasks) {}
        long id = Math.max(1, newestTask.get() - random.nextInt(3));
        RacePayload like = payload(Role.REPLACING, anyOf(mix.keys()), "");
        Choice choice = switch (random.nextInt(action == Action.RETRY ? 4 : 10)) {
            case 0 -> new Choice(Call.kind(like), queue.tasks().ofKind(like.kind()));
            case 1, 4, 5 -> new Choice(Call.key(like), queue.tasks().withUniqueKey(like.kind(), like.key()));
            default -> new Choice(Call.task(id), queue.tasks().withId(id));
        };
        return List.of(Call.of(action, choice.target(), change.apply(choice.tasks()) > 0));
    }

    private static List<Call> changeSchedule(Action action, Function<String, Boolean> change) {
        return List.of(Call.of(action, Call.SCHEDULE, change.apply(Call.SCHEDULE)));
    }

    private List<Task<RacePayload>> severalTasks(String batch) {
        List<Action> ways = List.of(Action.ENQUEUE, Action.ENQUEUE_UNIQUE, Action.REPLACE, Action.DEBOUNCE);
        return Stream.generate(() -> task(anyOf(ways), batch))
                .limit(random.nextInt(1, 4))
                .toList();
    }

    private Task<RacePayload> task(Action way, String batch) {
        String key = anyOf(mix.keys());
        Task<RacePayload> task = switch (way) {
            case ENQUEUE_UNIQUE -> payload(Role.UNIQUE, "unique", batch).task().uniqueBy("unique");
            case REPLACE ->
                payload(Role.REPLACING, key, batch)
                        .task()
                        .uniqueBy(UniqueKey.of(key).replacing());
            case DEBOUNCE ->
                payload(Role.REPLACING, key, batch)
                        .task()
                        .uniqueBy(UniqueKey.of(key).debouncing())
                        .delayedBy(millis(10));
            default -> payload(Role.WITHOUT_KEY, "", batch).task();
        };
        return batch.isEmpty() ? task : task.inBatch(batch);
    }

    private RacePayload payload(Role role, String key, String batch) {
        return new RacePayload(SERIALS.incrementAndGet(), role, anyOf(mix.strict()), key, batch);
    }

    private String anyBatchOrNone() {
        return mix.batches().isEmpty() || random.nextInt(3) == 0 ? "" : anyOf(mix.batches());
    }
}
