package dev.cordon.console.cli;

import dev.cordon.Overview;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.desk.Totals;
import dev.cordon.console.desk.Words;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Count the tasks of each queue and kind.")
final class Status extends QueueCommand {
    Status(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        Overview overview = queue.overview();
        List<String> queues = queue.pauses().queues();
        List<String> kinds = queue.pauses().kinds();
        cordon.report(Map.of("overview", overview, "pausedQueues", queues, "pausedKinds", kinds), () -> {
            workloads(overview);
            terminal.heading("%s, %s in the last hour. %s"
                    .formatted(
                            Words.count(overview.liveWorkers(), "live worker"),
                            Words.count(overview.recentDeaths(), "death"),
                            overview.isHealthy() ? "Healthy." : "There is trouble: run cordon doctor"));
            queues.forEach(name -> terminal.say("Queue \"%1$s\" is paused: cordon resume queue %1$s".formatted(name)));
            kinds.forEach(name -> terminal.say("Kind \"%1$s\" is paused: cordon resume kind %1$s".formatted(name)));
        });
        return Cordon.OK;
    }

    private void workloads(Overview overview) {
        if (overview.workloads().isEmpty()) {
            terminal.say("No tasks.");
            return;
        }
        new Table<>(overview.workloads())
                .text("QUEUE", Workload::queue)
                .text("KIND", Workload::kind)
                .figure("READY", work -> Words.tasks(work.ready()))
                .figure("DELAYED", work -> Words.tasks(work.delayed()))
                .figure("RUNNING", work -> Words.tasks(work.running()))
                .figure("QUARANTINED", work -> Words.tasks(work.quarantined()))
                .figure("FAILED", work -> Words.tasks(work.failed()))
                .figure("HISTORY", work -> Words.tasks(work.history()))
                .figure("BYTES", work -> Words.size(work.stored()))
                .optional("OLDEST DUE", work -> work.oldestDue().map(Words::time))
                .optional("LAST SUCCESS", work -> work.sinceLastSuccess().map(age -> Words.time(age) + " ago"))
                .figure("WORKERS", Workload::workers)
                .optional("NOTE", work -> Totals.hindrance(overview, work))
                .print(terminal, 0);
    }
}
