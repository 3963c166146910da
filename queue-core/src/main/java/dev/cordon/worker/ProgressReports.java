package dev.cordon.worker;

import dev.cordon.Progress;
import dev.cordon.spi.Dispatch;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Stores the progress that runs have made since it was last stored. */
final class ProgressReports {
    private ProgressReports() {}

    static void send(Dispatch dispatch, Identity owner, Collection<Execution> runs) {
        Map<Long, Progress> reports = new TreeMap<>();
        for (Execution run : runs) {
            Progress progress = run.handle().newProgress();
            if (progress != null) {
                reports.put(run.taskId(), progress);
            }
        }
        if (!reports.isEmpty()) {
            dispatch.report(owner.id(), reports);
            runs.stream()
                    .filter(run -> reports.containsKey(run.taskId()))
                    .forEach(run -> run.handle().reported(Objects.requireNonNull(reports.get(run.taskId()))));
        }
    }
}
