package dev.cordon.console.cli;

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
import dev.cordon.console.desk.Blockers;
import dev.cordon.console.desk.Lineup;
import dev.cordon.console.desk.Totals;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What the doctor looks at. Each list is cut to a few entries; the findings count them all.
 *
 * @param deaths the latest of the last day
 * @param verdict what those deaths have in common
 * @param likelyKiller the task that those deaths single out
 * @param suspects those that are not quarantined yet
 * @param blockers the tasks that hold up their flow keys
 * @param heaviestQueue the queue that holds the most bytes
 * @param largest the largest payloads in that queue
 */
record Checkup(
        boolean healthy,
        Instant takenAt,
        List<Diagnosis> findings,
        List<Death> deaths,
        Optional<String> verdict,
        Optional<Lineup.Row> likelyKiller,
        List<TaskStatus> suspects,
        List<TaskStatus> quarantined,
        List<TaskStatus> blockers,
        List<TaskStatus> longestRunning,
        Optional<Weight> heaviestQueue,
        List<TaskStatus> largest) {

    private static final int DEATHS = 10;
    private static final int TASKS = 5;

    /** A finding, with the command to run next. */
    record Diagnosis(
            Finding.Type type,
            Finding.Severity severity,
            Optional<String> queue,
            Optional<String> kind,
            String message,
            String advice,
            Optional<String> command) {

        /** Where the deaths single out a task, it says so in place of how to look for one. */
        static Diagnosis of(Finding finding, Lineup lineup) {
            Optional<Lineup.Row> killer = lineup.prime()
                    .filter(row -> finding.type() == Finding.Type.CRASH_LOOP)
                    .filter(row -> Lineup.held(lineup.deaths().get(0), row.id()).isPresent());
            return new Diagnosis(
                    finding.type(),
                    finding.severity(),
                    finding.queue(),
                    finding.kind(),
                    finding.message(),
                    killer.isPresent() ? lineup.verdict() : finding.advice(),
                    killer.map(row -> "cordon task " + row.id()).or(() -> next(finding)));
        }

        private static Optional<String> next(Finding finding) {
            String scope = finding.kind().map(" --kind "::concat).orElse("")
                    + finding.queue().map(" --queue "::concat).orElse("");
            String arguments = switch (finding.type()) {
                case CRASH_LOOP, DEATH -> "deaths";
                case SILENT_WORKER, STUCK_RUN, UNHANDLED, BACKLOG -> "workers";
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

    /** @param share of all payload bytes, from 0 to 1 */
    record Weight(String queue, Tally stored, double share) {}

    static Checkup of(WorkQueue queue) {
        Overview overview = queue.overview();
        Instant yesterday = overview.takenAt().minus(Duration.ofDays(1));
        Lineup lineup = Lineup.of(
                queue.deaths().stream()
                        .filter(death -> death.noticedAt().isAfter(yesterday))
                        .toList(),
                DEATHS);
        Optional<Weight> heaviest = heaviest(overview);
        TaskSelection tasks = queue.tasks();
        return new Checkup(
                overview.isHealthy(),
                overview.takenAt(),
                overview.findings().stream()
                        .map(finding -> Diagnosis.of(finding, lineup))
                        .toList(),
                lineup.deaths(),
                lineup.deaths().isEmpty() ? Optional.empty() : Optional.of(lineup.verdict()),
                lineup.prime(),
                tasks.suspects()
                        .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                        .list(TASKS),
                tasks.inState(TaskState.QUARANTINED).list(TASKS),
                Blockers.find(queue, overview, TASKS),
                tasks.inState(TaskState.RUNNING).list(TaskSelection.Order.LONGEST_RUNNING, TASKS),
                heaviest,
                heaviest.map(weight -> tasks.inQueue(weight.queue()).list(TaskSelection.Order.LARGEST, 3))
                        .orElse(List.of()));
    }

    private static Optional<Weight> heaviest(Overview overview) {
        double all = (double) Totals.of(overview, Workload::stored).bytes();
        return overview.workloads().stream()
                .collect(toMap(Workload::queue, Workload::stored, Tally::plus))
                .entrySet()
                .stream()
                .filter(queue -> queue.getValue().bytes() > 0)
                .map(queue -> new Weight(
                        queue.getKey(), queue.getValue(), queue.getValue().bytes() / all))
                .max(Comparator.comparingDouble(Weight::share));
    }
}
