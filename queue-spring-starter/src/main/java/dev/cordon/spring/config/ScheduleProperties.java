package dev.cordon.spring.config;

import dev.cordon.PayloadCodec;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * The properties under {@code cordon.schedules.<name>}. Give one of {@code cron}, {@code every} and {@code after-each-run}.
 *
 * @param enabled Set it to false to delete the schedule from the database.
 * @param kind The kind of its tasks. By default the schedule's name.
 * @param cron A cron expression, or "-" to turn the schedule off.
 * @param zone The time zone of the cron expression. UTC by default.
 * @param every A fixed interval.
 * @param afterEachRun A fixed delay after each run has ended.
 * @param spread A window over which schedules with the same timing are spread.
 * @param catchUp How many missed times are run after downtime. 1 by default; 0 skips them.
 * @param payload The payload as JSON.
 * @param queue The queue of its tasks. By default that of the kind.
 * @param priority The priority of its tasks.
 * @param flowKey The flow key of its tasks, which a kind with limits or an order per key needs.
 */
public record ScheduleProperties(
        @Nullable Boolean enabled,
        @Nullable String kind,
        @Nullable String cron,
        @Nullable ZoneId zone,
        @Nullable Duration every,
        @Nullable Duration afterEachRun,
        @Nullable Duration spread,
        @Nullable Integer catchUp,
        @Nullable String payload,
        @Nullable String queue,
        @Nullable Integer priority,
        @Nullable String flowKey) {

    /**
     * Fills the unset properties from another. If this has cron, every or afterEachRun, none of the three is taken from
     * the other.
     */
    public ScheduleProperties overriding(ScheduleProperties other) {
        ScheduleProperties timed = cron == null && every == null && afterEachRun == null ? other : this;
        return new ScheduleProperties(
                either(enabled, other.enabled),
                either(kind, other.kind),
                timed.cron,
                either(zone, other.zone),
                timed.every,
                timed.afterEachRun,
                either(spread, other.spread),
                either(catchUp, other.catchUp),
                either(payload, other.payload),
                either(queue, other.queue),
                either(priority, other.priority),
                either(flowKey, other.flowKey));
    }

    public boolean isOff() {
        return Boolean.FALSE.equals(enabled) || (isCronDisabled() && every == null && afterEachRun == null);
    }

    private boolean isCronDisabled() {
        return cron != null && cron.strip().equals(Scheduled.CRON_DISABLED);
    }

    public Schedule schedule() {
        List<Schedule> timings = timings();
        if (timings.size() != 1) {
            throw new IllegalArgumentException(
                    "it has %s of cron, every and after-each-run, and needs exactly one.".formatted(timings.size()));
        }
        Schedule timed = timings.get(0);
        return new Schedule(
                timed.timing(),
                Objects.requireNonNullElse(spread, timed.spread()),
                Objects.requireNonNullElse(catchUp, timed.catchUp()));
    }

    public <T> Task<T> task(TaskKind<T> kind, PayloadCodec codec) {
        if (flowKey == null && kind.limits().arePerKey()) {
            throw new IllegalArgumentException(
                    "kind \"%s\" has limits or an order per key, so it needs a flow key: flow-key as a property, flowKey in @Recurring."
                            .formatted(kind));
        }
        Task<T> bare = kind.task(decode(kind.payloadType(), codec));
        Task<T> task = flowKey == null ? bare : bare.flowKey(flowKey);
        return task.queue(Objects.requireNonNullElse(queue, task.queue()))
                .priority(Objects.requireNonNullElse(priority, task.priority()));
    }

    private List<Schedule> timings() {
        return Stream.of(
                        Optional.ofNullable(isCronDisabled() ? null : cron)
                                .map(it -> Schedule.cron(it, Objects.requireNonNullElse(zone, ZoneId.of("UTC")))),
                        Optional.ofNullable(every).map(Schedule::every),
                        Optional.ofNullable(afterEachRun).map(Schedule::afterEachRun))
                .flatMap(Optional::stream)
                .toList();
    }

    private <T> T decode(Class<T> type, PayloadCodec codec) {
        boolean empty = type == Object.class || (type.isRecord() && type.getRecordComponents().length == 0);
        if (payload == null && !empty) {
            throw new IllegalArgumentException("it needs a payload: a %s, as JSON.".formatted(type.getSimpleName()));
        }
        try {
            byte[] json = Objects.requireNonNullElse(payload, "{}").getBytes(StandardCharsets.UTF_8);
            return Objects.requireNonNull(codec.decode(json, type), "it is null");
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException(
                    "its payload is not a %s as JSON: %s".formatted(type.getSimpleName(), e.getMessage()), e);
        }
    }

    private static <V> @Nullable V either(@Nullable V first, @Nullable V second) {
        return first == null ? second : first;
    }
}
