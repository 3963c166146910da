package dev.cordon.console.cli.query;

import static java.util.stream.Collectors.toMap;

import dev.cordon.Death;
import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.operations.query.BlockingTasks;
import dev.cordon.console.operations.query.DeathMatrix;
import dev.cordon.console.operations.query.WorkloadSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The result of {@code cordon doctor}. Its components are the fields of the JSON output. Each list has only a few
 * entries; the findings give the full counts.
 *
 * @param deaths the latest deaths of the last 24 hours
 * @param verdict a summary of which tasks those deaths have in common
 * @param likelyKiller the task that most likely caused those deaths
 * @param suspects the suspects that are not quarantined yet
 * @param blockers the tasks that block their flow keys
 * @param heaviestQueue the queue with the most payload bytes
 * @param largest the tasks with the largest payloads in that queue, of those that were compared
 * @param largestAfterId in a large database, only the tasks with greater ids were compared
 */
record DoctorReport(
        boolean healthy,
        Instant takenAt,
        List<FindingRow> findings,
        List<Death> deaths,
        Optional<String> verdict,
        Optional<DeathMatrix.Row> likelyKiller,
        List<TaskStatus> suspects,
        List<TaskStatus> quarantined,
        List<TaskStatus> blockers,
        List<TaskStatus> longestRunning,
        Optional<QueueSize> heaviestQueue,
        List<TaskStatus> largest,
        OptionalLong largestAfterId) {

    private static final int MAX_DEATHS = 10;
    private static final int MAX_TASKS = 5;

    /** No index has the sizes of payloads, so each task that is compared must be read. */
    private static final int MAX_COMPARED = 50_000;

    /** A finding, with the command to run next. */
    record FindingRow(
            Finding.Type type,
            Finding.Severity severity,
            Optional<String> queue,
            Optional<String> kind,
            String message,
            String advice,
            Optional<String> command) {

        /** If the deaths identify one task, the advice names that task instead of saying how to find it. */
        static FindingRow of(Finding finding, DeathMatrix matrix) {
            Optional<DeathMatrix.Row> killer =
                    matrix.killerOfLatest().filter(row -> finding.type() == Finding.Type.CRASH_LOOP);
            return new FindingRow(
                    finding.type(),
                    finding.severity(),
                    finding.queue(),
                    finding.kind(),
                    finding.message(),
                    killer.isPresent() ? matrix.summary() : finding.advice(),
                    killer.map(row -> "cordon task " + row.id()).or(() -> nextCommand(finding)));
        }

        private static Optional<String> nextCommand(Finding finding) {
            String scope = finding.kind().map(" --kind "::concat).orElse("")
                    + finding.queue().map(" --queue "::concat).orElse("");
            String arguments = switch (finding.type()) {
                case CRASH_LOOP, DEATH -> "deaths";
                case SILENT_WORKER, STUCK_RUN, RESTART_NEEDED, UNHANDLED, BACKLOG -> "workers";
                case HEAP_NEARLY_FULL, ISOLATION_WAITING -> "tasks --state running";
                case BREAKER_OPEN -> "errors --state delayed" + scope;
                case SANDBOX_CRASH -> "tasks --state quarantined";
                case SANDBOX_UNAVAILABLE -> "tasks --state delayed";
                case KIND_HELD, KIND_ON_TRIAL ->
                    "release-kind " + finding.kind().orElseThrow();
                case QUARANTINE -> "tasks --state quarantined" + scope;
                case STALLED -> "tasks --state running,delayed" + scope;
                case FAILED_TASKS -> "tasks --state failed" + scope;
                case SCHEDULE_OVERDUE, SCHEDULE_ORPHANED -> "schedules";
                case PAUSED, LIMITED -> "status";
                case BLOCKED_KEY -> "tasks --state failed,quarantined" + scope;
                case OLD_SNAPSHOT -> "";
            };
            return arguments.isEmpty() ? Optional.empty() : Optional.of("cordon " + arguments);
        }
    }

    /**
     * The payload bytes of one queue.
     *
     * @param share its fraction of all payload bytes, from 0 to 1
     */
    record QueueSize(String queue, Tally stored, double share) {}

    static DoctorReport of(WorkQueue queue) {
        Overview overview = queue.overview();
        Instant yesterday = overview.takenAt().minus(Duration.ofDays(1));
        DeathMatrix matrix = DeathMatrix.of(
                queue.deaths().stream()
                        .filter(death -> death.noticedAt().isAfter(yesterday))
                        .toList(),
                MAX_DEATHS);
        Optional<QueueSize> heaviest = heaviestQueue(overview);
        TaskSelection tasks = queue.tasks();
        OptionalLong afterId = startOfCompared(tasks, overview);
        return new DoctorReport(
                overview.isHealthy(),
                overview.takenAt(),
                overview.findings().stream()
                        .map(finding -> FindingRow.of(finding, matrix))
                        .toList(),
                matrix.deaths(),
                matrix.deaths().isEmpty() ? Optional.empty() : Optional.of(matrix.summary()),
                matrix.likelyKiller(),
                tasks.suspects()
                        .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                        .list(MAX_TASKS),
                tasks.inState(TaskState.QUARANTINED).list(MAX_TASKS),
                BlockingTasks.find(queue, overview, MAX_TASKS),
                tasks.inState(TaskState.RUNNING).list(TaskSelection.Order.LONGEST_RUNNING, MAX_TASKS),
                heaviest,
                heaviest.map(size -> tasks.inQueue(size.queue())
                                .after(afterId.orElse(0))
                                .list(TaskSelection.Order.LARGEST, 3))
                        .orElse(List.of()),
                afterId);
    }

    private static OptionalLong startOfCompared(TaskSelection tasks, Overview overview) {
        return WorkloadSummary.total(overview, Workload::stored).tasks() <= MAX_COMPARED
                ? OptionalLong.empty()
                : tasks.list(TaskSelection.Order.NEWEST, 1).stream()
                        .mapToLong(newest -> Math.max(0, newest.id() - MAX_COMPARED))
                        .findFirst();
    }

    private static Optional<QueueSize> heaviestQueue(Overview overview) {
        double all = (double) WorkloadSummary.total(overview, Workload::stored).bytes();
        return overview.workloads().stream()
                .collect(toMap(Workload::queue, Workload::stored, Tally::plus))
                .entrySet()
                .stream()
                .filter(queue -> queue.getValue().bytes() > 0)
                .map(queue -> new QueueSize(
                        queue.getKey(), queue.getValue(), queue.getValue().bytes() / all))
                .max(Comparator.comparingDouble(QueueSize::share));
    }
}
