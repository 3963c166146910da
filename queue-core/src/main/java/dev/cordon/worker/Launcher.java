package dev.cordon.worker;

import dev.cordon.PayloadCodec;
import dev.cordon.spi.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Loads the payloads of claimed tasks and starts their runs. */
final class Launcher {
    private final WorkerContext context;
    private final PayloadCodec codec;
    private final Executor executor;

    Launcher(WorkerContext context, PayloadCodec codec, Executor executor) {
        this.context = context;
        this.codec = codec;
        this.executor = executor;
    }

    /** If this throws, the {@link Surveyor} hands back the tasks that did not start. */
    List<Execution> launch(Identity owner, List<Entry> tasks) {
        Map<Long, byte[]> payloads = context.store()
                .dispatch()
                .payloads(tasks.stream().map(Entry::id).toList());
        List<Execution> runs = new ArrayList<>(tasks.size());
        for (Entry task : tasks) {
            Execution run = new Execution(context, owner, task, payloads.get(task.id()));
            runs.add(run);
            context.slots().add(run);
            try {
                executor.execute(() -> run.run(codec));
            } catch (RuntimeException | Error e) {
                context.slots().remove(run);
                throw e;
            }
        }
        return runs;
    }
}
