package dev.cordon.testkit.memory.table;

import dev.cordon.StepStatus;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredStep;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A step or a wait. It is immutable, so that a rollback can put a task's list back.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record StepRow(
        String name,
        int number,
        StepStatus.Type type,
        StepStatus.State state,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Instant dueAt,
        List<String> signals,
        @Nullable String childrenOf,
        @Nullable String signal,
        @Nullable Long childId,
        Map<String, Long> counts,
        byte @Nullable [] value) {

    public static StepRow of(NewStep step, StepStatus.Type type, Instant now) {
        return new StepRow(
                step.name(),
                step.number(),
                type,
                step.state(),
                now.minus(step.took()),
                step.state() == StepStatus.State.RUNNING ? null : now,
                null,
                List.of(),
                null,
                null,
                null,
                step.counts(),
                step.value());
    }

    /** A wait that is reached again keeps its times. */
    public static StepRow waiting(NewWait wait, @Nullable StepRow before, Instant now) {
        Instant dueAt = wait.timeout() == null ? null : now.plus(wait.timeout());
        return new StepRow(
                wait.name(),
                wait.number(),
                wait.type(),
                StepStatus.State.WAITING,
                before == null ? now : before.startedAt,
                null,
                before == null ? dueAt : before.dueAt,
                wait.signals(),
                wait.childrenOf(),
                null,
                before == null ? null : before.childId,
                Map.of(),
                null);
    }

    public StepRow ended(Instant now, @Nullable SignalRow bySignal, @Nullable Long byChild) {
        return new StepRow(
                name,
                number,
                type,
                StepStatus.State.DONE,
                startedAt,
                now,
                dueAt,
                signals,
                childrenOf,
                bySignal == null ? null : bySignal.name(),
                byChild,
                counts,
                bySignal == null ? null : bySignal.value());
    }

    public StepRow interrupted() {
        return new StepRow(
                name,
                number,
                type,
                StepStatus.State.INTERRUPTED,
                startedAt,
                endedAt,
                dueAt,
                signals,
                childrenOf,
                signal,
                childId,
                counts,
                value);
    }

    public boolean isDone() {
        return state == StepStatus.State.DONE;
    }

    public boolean isResult() {
        return name.equals(StoredStep.RESULT);
    }

    public StoredStep stored(Instant now) {
        return new StoredStep(
                name,
                number,
                type,
                isDone(),
                value,
                signal,
                childId,
                dueAt == null ? null : Duration.between(now, dueAt));
    }

    public StepStatus status() {
        return new StepStatus(
                name,
                type,
                state,
                startedAt,
                Optional.ofNullable(endedAt),
                Optional.ofNullable(dueAt),
                signals,
                Optional.ofNullable(signal),
                value == null ? 0 : value.length);
    }
}
