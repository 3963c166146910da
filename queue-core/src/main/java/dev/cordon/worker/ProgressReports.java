package dev.cordon.worker;

import dev.cordon.Progress;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.RunId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Stores the progress that runs have made since it was last stored. */
final class ProgressReports {
    private ProgressReports() {}

    static void send(Dispatch dispatch, Identity owner, Collection<Execution> runs) {
        Map<RunId, Progress> reports = new LinkedHashMap<>();
        for (Execution run : runs) {
            Progress progress = run.handle().newProgress();
            if (progress != null) {
                reports.put(run.id(), progress);
            }
        }
        if (!reports.isEmpty()) {
            dispatch.report(owner.id(), reports);
            runs.stream()
                    .filter(run -> reports.containsKey(run.id()))
                    .forEach(run -> run.handle().reported(Objects.requireNonNull(reports.get(run.id()))));
        }
    }
}
