package dev.cordon.worker.record;

import dev.cordon.Progress;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.state.Identity;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Stores the progress that runs have made since it was last stored. */
public final class ProgressReports {
    private ProgressReports() {}

    public static void send(RunStore store, Identity owner, Collection<Execution> runs) {
        Map<RunId, RunUpdate> reports = new LinkedHashMap<>();
        for (Execution run : runs) {
            Progress progress = run.handle().unstoredProgress();
            if (progress != null) {
                reports.put(run.id(), RunUpdate.of(progress));
            }
        }
        if (!reports.isEmpty()) {
            Set<RunId> written = store.update(owner.id(), reports);
            runs.stream()
                    .filter(run -> written.contains(run.id()))
                    .forEach(run -> run.handle()
                            .markStored(Objects.requireNonNull(Objects.requireNonNull(reports.get(run.id()))
                                    .progress())));
        }
    }
}
