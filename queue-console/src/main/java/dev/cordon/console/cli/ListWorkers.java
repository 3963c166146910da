package dev.cordon.console.cli;

import dev.cordon.WorkQueue;
import dev.cordon.WorkerStatus;
import dev.cordon.console.desk.Words;
import java.time.Instant;
import picocli.CommandLine.Command;

@Command(name = "workers", description = "List the workers.")
final class ListWorkers extends QueueCommand {
    ListWorkers(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        return list(queue.workers(), "No worker is running.", workers -> {
            Instant now = queue.overview().takenAt();
            return new Table<>(workers)
                    .text("NAME", WorkerStatus::name)
                    .text("HOST", WorkerStatus::host)
                    .figure("PID", WorkerStatus::pid)
                    .text("STARTED", worker -> Words.relative(worker.startedAt(), now))
                    .text("HEARTBEAT", worker -> Words.relative(worker.lastHeartbeat(), now))
                    .figure("HEAP", worker -> Words.heap(worker.heapUsed(), worker.heapMax()))
                    .text("QUEUES", worker -> String.join(",", worker.queues()))
                    .text("KINDS", worker -> String.join(",", worker.kinds()))
                    .text("STUCK RUNS", worker -> worker.stuckRuns() > 0 ? Words.number(worker.stuckRuns()) : "")
                    .text(
                            "WITHHELD SLOTS",
                            worker -> worker.withheldSlots() > 0 ? Words.number(worker.withheldSlots()) : "")
                    .text("NOTE", worker -> worker.isolating() ? "isolating a suspect" : "");
        });
    }
}
