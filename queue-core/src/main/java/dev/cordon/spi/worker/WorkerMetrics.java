package dev.cordon.spi.worker;

import dev.cordon.WorkerNotice;
import java.util.List;

/** The figures that a worker reports with each heartbeat. */
public record WorkerMetrics(long heapUsed, long heapMax, int stuckRuns, int withheldSlots, List<WorkerNotice> notices) {
    public List<String> noticeTypes() {
        return notices.stream().map(notice -> notice.type().name()).toList();
    }

    public List<String> noticeMessages() {
        return notices.stream().map(WorkerNotice::message).toList();
    }

    /** Has an empty string for a notice that is about no kind. */
    public List<String> noticeKinds() {
        return notices.stream().map(notice -> notice.kind().orElse("")).toList();
    }
}
