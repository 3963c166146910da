package dev.cordon.spring.actuator;

import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerStatus;
import java.util.List;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Serves {@code /actuator/cordon}, the state of the whole queue. It shows no payload, and changes nothing. */
@Endpoint(id = "cordon")
public final class CordonEndpoint {
    private final WorkQueue queue;

    public CordonEndpoint(WorkQueue queue) {
        this.queue = queue;
    }

    @ReadOperation
    public Report report() {
        Overview overview = queue.overview();
        return new Report(overview.findings(), overview, queue.workers());
    }

    /** The body of the response. */
    record Report(List<Finding> findings, Overview overview, List<WorkerStatus> workers)
            implements OperationResponseBody {}
}
