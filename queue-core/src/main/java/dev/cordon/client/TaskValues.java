package dev.cordon.client;

import dev.cordon.NoResultException;
import dev.cordon.ResultKind;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.TypeOf;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.util.Require;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/** Reads the payloads, step values and results of tasks. */
final class TaskValues {
    private final TaskQueries queries;
    private final Encoder encoder;
    private final TaskEndWaits waits;

    TaskValues(TaskQueries queries, Encoder encoder) {
        this.queries = queries;
        this.encoder = encoder;
        this.waits = new TaskEndWaits(queries);
    }

    <T> Optional<T> payload(long taskId, TaskKind<T> kind) {
        return status(taskId, kind)
                .map(task ->
                        queries.payloads(only(taskId), 1, Integer.MAX_VALUE).get(taskId))
                .map(raw -> encoder.decode(Encoder.Use.PAYLOAD, kind.name(), raw.bytes(), payloadType(kind)));
    }

    <T> Optional<T> stepValue(long taskId, String step, TypeOf<T> type) {
        return queries.stepValue(taskId, Require.key("Step name", step))
                .map(value -> encoder.decode(Encoder.Use.STEP, step, value, type));
    }

    <R> Optional<R> result(long taskId, ResultKind<?, R> kind) {
        requireHistory(kind);
        return status(taskId, kind.kind()).flatMap(task -> storedResult(taskId, kind));
    }

    <R> R awaitResult(long taskId, ResultKind<?, R> kind, Duration timeout)
            throws InterruptedException, TimeoutException {
        requireHistory(kind);
        waits.await(taskId, Require.atLeast("timeout", timeout, Duration.ZERO));
        TaskStatus task = status(taskId, kind.kind())
                .orElseThrow(() -> new NoResultException(
                        "Task %s does not exist. It was deleted, or the transaction that enqueued it has not committed."
                                .formatted(taskId),
                        null));
        String subject = "Task %s of \"%s\"".formatted(taskId, kind);
        return switch (task.state()) {
            case SUCCEEDED ->
                storedResult(taskId, kind)
                        .orElseThrow(() -> new NoResultException(
                                subject
                                        + " has succeeded with no result. Its worker was not given the ResultKind, or an interceptor caught its exception.",
                                task.state()));
            case FAILED ->
                throw new NoResultException(subject + " has failed for good. " + whyFailed(task), task.state());
            case CANCELLED -> throw new NoResultException(subject + " was cancelled.", task.state());
            case READY, DELAYED, QUARANTINED, RUNNING ->
                throw new TimeoutException("%s has not ended in time. It is %s."
                        .formatted(subject, task.state().name().toLowerCase(Locale.ROOT)));
        };
    }

    private String whyFailed(TaskStatus task) {
        return queries.history(task.id()).stream()
                .reduce((earlier, later) -> later)
                .map(last -> last.type() == TaskEvent.Type.FAILED
                        ? last.message()
                        : last.message()
                                + task.lastError().map(error -> " " + error).orElse(""))
                .orElse("");
    }

    private <R> Optional<R> storedResult(long taskId, ResultKind<?, R> kind) {
        return queries.stepValue(taskId, StoredStep.RESULT)
                .map(value -> encoder.decode(Encoder.Use.RESULT, kind.name(), value, kind.resultType()));
    }

    private Optional<TaskStatus> status(long taskId, TaskKind<?> kind) {
        Optional<TaskStatus> found = queries.list(only(taskId), TaskSelection.Order.OLDEST, 1).stream()
                .findAny();
        found.ifPresent(task -> Encoder.requireKind(taskId, task.kind(), kind));
        return found;
    }

    @SuppressWarnings("unchecked") // A kind's payload may be of a raw class, such as Map.
    private static <T> TypeOf<T> payloadType(TaskKind<T> kind) {
        return (TypeOf<T>) TypeOf.reflected(kind.payloadType());
    }

    private static TaskFilter only(long taskId) {
        return TaskFilter.ALL.withIds(Set.of(taskId));
    }

    private static void requireHistory(ResultKind<?, ?> kind) {
        if (kind.kind().retention().maxAge().isZero()) {
            throw new IllegalArgumentException(
                    "Kind \"%s\" keeps no history, so its results are deleted at once. Give it a retention."
                            .formatted(kind));
        }
    }
}
