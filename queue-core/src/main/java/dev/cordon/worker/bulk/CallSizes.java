package dev.cordon.worker.bulk;

import dev.cordon.TaskKind;
import dev.cordon.spi.task.Claim;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.run.CircuitBreakers;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.SharedCall;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides how large a call each task may be in. That size is halved whenever the task's call fails, so a task that
 * makes calls fail ends up in one of its own. Only this worker knows the sizes, and another finds them again.
 */
final class CallSizes implements SharedCall.FailureListener {
    private static final Logger log = LoggerFactory.getLogger(CallSizes.class);
    private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

    /** It remembers this many tasks, and as many more as its calls can have at once. */
    private static final int FEWEST_REMEMBERED = 50_000;

    private final CircuitBreakers breakers;
    private final MonotonicClock clock;
    private final long remembered;

    /** By task id, in the order of their last failures. */
    private final Map<Long, Integer> sizes = new LinkedHashMap<>();

    private final Map<String, Long> warnedAt = new HashMap<>();

    CallSizes(WorkerSettings settings, CircuitBreakers breakers, MonotonicClock clock) {
        this.breakers = breakers;
        this.clock = clock;
        long slots =
                settings.queues().values().stream().mapToLong(count -> count).sum();
        int largest = settings.bindings().values().stream()
                .mapToInt(binding -> binding instanceof HandlerBinding.InBulk<?> inBulk ? fullSize(inBulk) : 0)
                .max()
                .orElse(0);
        this.remembered = FEWEST_REMEMBERED + slots * largest;
    }

    /** A call must not wait for more tasks than the kind's limits let the worker own. */
    static int fullSize(HandlerBinding.InBulk<?> binding) {
        TaskKind<?> kind = binding.kind();
        int mostOwned = Math.min(
                kind.limits().maxRunning().orElse(Integer.MAX_VALUE),
                kind.maxRunningPerWorker().orElse(Integer.MAX_VALUE));
        return Math.min(binding.bulk().maxItems(), mostOwned);
    }

    /** A task that may have killed a worker gets a call of its own, and so does one that tests a breaker. */
    synchronized int largestFor(Claim task) {
        return task.interruptions() > 0 || !breakers.isClosed(task.kind())
                ? 1
                : sizes.getOrDefault(task.id(), Integer.MAX_VALUE);
    }

    @Override
    public synchronized void failed(SharedCall call, String how) {
        for (Execution run : call.runs()) {
            sizes.remove(run.taskId());
            sizes.put(run.taskId(), Math.max(1, (call.size() + 1) / 2));
        }
        for (Iterator<Long> oldest = sizes.keySet().iterator(); sizes.size() > remembered; oldest.remove()) {
            oldest.next();
        }
        String kind = call.kind().name();
        Long last = warnedAt.get(kind);
        if (call.splitsOnFailure() && (last == null || clock.hasElapsed(last, BETWEEN_WARNINGS))) {
            warnedAt.put(kind, clock.nanos());
            log.warn(
                    "A call for {} tasks of \"{}\" {}. They run again in smaller calls. This is logged once a minute at most.",
                    call.size(),
                    kind,
                    how);
        }
    }
}
