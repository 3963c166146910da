package dev.cordon.worker;

import dev.cordon.StoreException;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.worker.process.OutOfMemoryErrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Loads the payloads of claimed tasks and passes their runs to each queue's runner. */
final class Launcher {
    private final WorkerContext context;
    private final ClaimStore dispatch;
    private final Map<String, Runner> runners = new HashMap<>();

    Launcher(WorkerContext context, IntFunction<Runner> newRunner) {
        this.context = context;
        this.dispatch = context.store().claims();
        context.settings().queues().forEach((queue, slots) -> runners.put(queue, newRunner.apply(slots)));
    }

    /** If this throws, the {@link Surveyor} or the {@link Watchdog} hands back the tasks that did not start. */
    List<Execution> launch(Identity owner, List<Claim> tasks) {
        Map<Long, String> unloadable = new HashMap<>();
        Map<Long, LoadedTask> loads = load(tasks, unloadable);
        List<Execution> runs = new ArrayList<>(tasks.size());
        Map<String, List<Runner.Job>> byQueue = new HashMap<>();
        for (Claim task : tasks) {
            LoadedTask load = loads.get(task.id());
            Execution run = new Execution(context, owner, task, load);
            Supplier<Result> work = load == null
                    ? () -> Result.failure(
                            "The payload did not load. " + unloadable.getOrDefault(task.id(), "It is missing."))
                    : new Attempt<>(run.binding(), context.encoder().codec(), context.monitor(), run.handle(), load);
            runs.add(run);
            context.slots().add(run);
            byQueue.computeIfAbsent(task.queue(), unused -> new ArrayList<>()).add(new Runner.Job(run, work));
        }
        runners.forEach((queue, runner) -> runner.submit(byQueue.getOrDefault(queue, List.of())));
        return runs;
    }

    /** A payload that cannot be read fails its own task, and not the batch that it was claimed in. */
    private Map<Long, LoadedTask> load(List<Claim> tasks, Map<Long, String> unloadable) {
        try {
            return dispatch.load(tasks.stream().map(Claim::id).toList());
        } catch (StoreException e) {
            requireSoundStore(e);
        }
        Map<Long, LoadedTask> loads = new HashMap<>();
        for (Claim task : tasks) {
            try {
                loads.putAll(dispatch.load(List.of(task.id())));
            } catch (StoreException e) {
                requireSoundStore(e);
                unloadable.put(task.id(), String.valueOf(e.getMessage()));
            }
        }
        return loads;
    }

    private void requireSoundStore(StoreException failure) {
        if (OutOfMemoryErrors.foundIn(failure)) {
            throw failure;
        }
        dispatch.load(List.of());
    }
}
