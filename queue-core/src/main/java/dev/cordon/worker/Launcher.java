package dev.cordon.worker;

import dev.cordon.StoreException;
import dev.cordon.spi.Claim;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Dispatch.Load;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads the payloads of claimed tasks and starts their runs. */
final class Launcher {
    private final WorkerContext context;
    private final Dispatch dispatch;
    private final Executor executor;

    Launcher(WorkerContext context, Executor executor) {
        this.context = context;
        this.dispatch = context.store().dispatch();
        this.executor = executor;
    }

    /** If this throws, the {@link Surveyor} hands back the tasks that did not start. */
    List<Execution> launch(Identity owner, List<Claim> tasks) {
        Map<Long, Load> loads;
        try {
            loads = dispatch.load(tasks.stream().map(Claim::id).toList());
        } catch (StoreException e) {
            requireSoundStore(e);
            return tasks.stream().map(task -> launchAlone(owner, task)).toList();
        }
        List<Execution> runs = new ArrayList<>(tasks.size());
        for (Claim task : tasks) {
            runs.add(start(owner, task, loads.get(task.id())));
        }
        return runs;
    }

    /** A payload that cannot be read fails its own task, and not the batch that it was claimed in. */
    private Execution launchAlone(Identity owner, Claim task) {
        Load load;
        try {
            load = dispatch.load(List.of(task.id())).get(task.id());
        } catch (StoreException e) {
            requireSoundStore(e);
            return fail(owner, task, "The payload did not load. " + e.getMessage());
        }
        return start(owner, task, load);
    }

    private void requireSoundStore(StoreException failure) {
        if (Throwables.isOutOfMemory(failure)) {
            throw failure;
        }
        dispatch.load(List.of());
    }

    private Execution start(Identity owner, Claim task, @Nullable Load load) {
        if (load == null) {
            return fail(owner, task, "The payload is missing from the store.");
        }
        return start(
                owner,
                task,
                load.fireTime(),
                run -> new Attempt<>(run.binding(), context.encoder().codec(), run.handle(), load.payload()));
    }

    private Execution fail(Identity owner, Claim task, String message) {
        return start(owner, task, null, run -> () -> Result.failure(message));
    }

    private Execution start(
            Identity owner, Claim task, @Nullable Instant fireTime, Function<Execution, Supplier<Result>> plan) {
        Execution run = new Execution(context, owner, task, fireTime);
        Supplier<Result> work = plan.apply(run);
        try {
            context.slots().add(run);
            if (context.shutdown().hasBegun()) {
                run.stop(Outcome.DRAINED);
            }
            executor.execute(() -> run.run(work));
            return run;
        } catch (RuntimeException | Error e) {
            context.slots().remove(run);
            throw e;
        }
    }
}
