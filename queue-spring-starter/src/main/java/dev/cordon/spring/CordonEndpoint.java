package dev.cordon.spring;

import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerStatus;
import java.util.List;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/cordon}: the state of the whole queue. It shows no payload, and changes nothing. */
@Endpoint(id = "cordon")
final class CordonEndpoint {
    private final WorkQueue queue;

    CordonEndpoint(WorkQueue queue) {
        this.queue = queue;
    }

    @ReadOperation
    public Report report() {
        Overview overview = queue.overview();
        return new Report(overview.findings(), overview, queue.workers());
    }

    /** What the endpoint shows. */
    record Report(List<Finding> findings, Overview overview, List<WorkerStatus> workers)
            implements OperationResponseBody {}
}
