package dev.cordon;

import static dev.cordon.Finding.Severity.NOTICE;
import static dev.cordon.Finding.Severity.TROUBLE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.cordon.Finding.Severity;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Derives the findings of an overview. */
final class Diagnosis {

    private static final Duration MAX_WAIT = Duration.ofMinutes(5);

    /**
     * Well under {@link #MAX_WAIT}, so that a run which follows a success counts as long before that success is too
     * old.
     */
    private static final Duration LONG_RUN = MAX_WAIT.dividedBy(2);

    private static final Duration BACKLOG = Duration.ofMinutes(15);
    private static final Duration OLD_SNAPSHOT = Duration.ofHours(1);

    private final Overview overview;
    private final List<Finding> findings = new ArrayList<>();

    Diagnosis(Overview overview) {
        this.overview = overview;
    }

    List<Finding> findings() {
        deaths();
        workers();
        overview.troubledKinds().forEach(this::kind);
        overview.workloads().stream()
                .collect(groupingBy(Workload::queue, TreeMap::new, toList()))
                .forEach(this::queue);
        overview.oldestSnapshot().ifPresent(this::snapshot);
        orphans(overview.orphanedSchedules());
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).thenComparing(Finding::type))
                .toList();
    }

    private void deaths() {
        int deaths = overview.recentDeaths();
        String ago = Units.time(overview.sinceLastDeath().orElse(Duration.ZERO));
        String message =
                "Workers have had %s in the last hour, the latest %s ago.".formatted(count(deaths, "death"), ago);
        Optional<CrashLoop> loop = overview.crashLoop();
        if (loop.isPresent()) {
            crashLoop(loop.get(), message);
        } else if (deaths > 0) {
            add(
                    Finding.Type.DEATH,
                    NOTICE,
                    message,
                    "Interrupted tasks run again. If a deploy did this, give workers time to drain.");
        }
    }

    private void crashLoop(CrashLoop loop, String deaths) {
        String verdict = switch (loop.state()) {
            case ONGOING -> "";
            case CONTAINED ->
                " The crash loop is contained: Cordon named %s.%s"
                        .formatted(
                                loop.culprits().stream().map(id -> "task " + id).collect(Collectors.joining(" and ")),
                                loop.unexplained() == 0
                                        ? ""
                                        : " No task is known to have caused " + loop.unexplained() + " of the deaths.");
            case STOPPED -> " The crash loop has stopped.";
        };
        String advice = switch (loop.state()) {
            case ONGOING ->
                loop.unexplained() > 0
                        ? "Look for a task that the deaths with no culprit share, and at why their processes ended."
                        : loop.culprits().size() > 2
                                ? "One task after another kills workers. Look for what the culprits have in common."
                                : "A culprit has killed workers many times. Cancel it, or keep it in quarantine until its cause is fixed.";
            case CONTAINED -> "A culprit's history has the evidence.";
            case STOPPED -> "If nobody has fixed its cause, look at why the processes ended.";
        };
        add(
                Finding.Type.CRASH_LOOP,
                loop.state() == CrashLoop.State.ONGOING ? TROUBLE : NOTICE,
                deaths + verdict,
                advice);
    }

    private void workers() {
        if (overview.silentWorkers() > 0) {
            add(
                    Finding.Type.SILENT_WORKER,
                    TROUBLE,
                    "Heartbeats have stopped from %s, and no other has recorded the death."
                            .formatted(count(overview.silentWorkers(), "worker")),
                    "Start a worker: it recovers the tasks that were running.");
        }
        if (overview.stuckRuns() > 0
                && overview.workerNotices().stream().noneMatch(notice -> notice.type() == Finding.Type.STUCK_RUN)) {
            notice(new WorkerNotice(
                    Finding.Type.STUCK_RUN,
                    "%s ignored being told to stop.".formatted(count(overview.stuckRuns(), "run"))));
        }
        overview.workerNotices().forEach(this::notice);
    }

    private void notice(WorkerNotice notice) {
        Finding.Type type = notice.type();
        String advice = switch (type) {
            case STUCK_RUN ->
                "Only a restart ends such a thread. After a timeout, the task's history shows where it is; run that code in a sandbox.";
            case RESTART_NEEDED -> "Restart its JVM.";
            case HEAP_NEARLY_FULL ->
                "Cancel the task that uses the memory, raise the heap, or run that work in a sandbox.";
            case SANDBOX_CRASH -> "No worker was harmed. The task's history has the child's last output.";
            case SANDBOX_UNAVAILABLE ->
                "Correct the sandbox's settings. Meanwhile its tasks are postponed, and those that run at most once fail.";
            case ISOLATION_WAITING -> "It starts when that run has ended, or at once on a worker that is idle.";
            case BREAKER_OPEN -> "Look at the kind's latest errors. The worker tries again by itself.";
            default -> "Look at the worker's log.";
        };
        boolean expected = type == Finding.Type.SANDBOX_CRASH
                || type == Finding.Type.ISOLATION_WAITING
                || type == Finding.Type.BREAKER_OPEN;
        add(type, expected ? NOTICE : TROUBLE, null, notice.kind().orElse(null), notice.message(), advice);
    }

    private void kind(KindStatus kind) {
        boolean held = kind.state() == KindStatus.State.HELD;
        // A single culprit puts its kind on trial too, which costs nothing until more of that kind are due.
        boolean trouble = held
                || overview.workloads().stream()
                        .anyMatch(work -> work.kind().equals(kind.name())
                                && work.ready().plus(work.running()).tasks() > 0);
        add(
                held ? Finding.Type.KIND_HELD : Finding.Type.KIND_ON_TRIAL,
                trouble ? TROUBLE : NOTICE,
                null,
                kind.name(),
                "Kind \"%s\" is %s after %s in a row: its tasks %s."
                        .formatted(
                                kind.name(),
                                held ? "held" : "on trial",
                                held ? kind.deaths() + " deaths, crashes or stuck runs" : count(kind.deaths(), "death"),
                                held ? "wait, but for probes" : "run only alone"),
                held
                        ? "Deploy a fix, then release the kind."
                        : "One run that does not kill ends the trial. If all of its tasks kill, deploy a fix.");
    }

    /** Slots belong to a queue, so one kind may rightly wait while another runs or succeeds. */
    private void queue(String queue, List<Workload> workloads) {
        workloads.forEach(this::workload);
        List<Workload> served = workloads.stream()
                .filter(work -> isActive(work)
                        && work.workers() > 0
                        && work.oldestRunnable().isPresent())
                .toList();
        Duration waited = longest(served, Workload::oldestRunnable);
        Optional<Duration> sinceSuccess = workloads.stream()
                .flatMap(work -> work.sinceLastSuccess().stream())
                .min(Comparator.naturalOrder());
        boolean working =
                sinceSuccess.filter(since -> !reaches(since, MAX_WAIT)).isPresent()
                        || reaches(longest(workloads, Workload::longestRun), LONG_RUN);
        String backlog = "Queue \"%s\" has %s due, the oldest for %s"
                .formatted(
                        queue,
                        tasks(served.stream().map(Workload::ready).reduce(Tally.NONE, Tally::plus)),
                        Units.time(waited));
        if (!working && reaches(waited, MAX_WAIT)) {
            String success =
                    sinceSuccess.map(since -> "for " + Units.time(since)).orElse("yet");
            add(
                    Finding.Type.STALLED,
                    TROUBLE,
                    queue,
                    null,
                    "%s, and nothing has succeeded %s.".formatted(backlog, success),
                    "Look at its workers, at what they are running, and at the last errors of its tasks.");
        } else if (reaches(waited, BACKLOG)) {
            add(
                    Finding.Type.BACKLOG,
                    NOTICE,
                    queue,
                    null,
                    backlog + ".",
                    "Work is going on. If it should go faster, add workers, or raise their concurrency or its kinds' limits.");
        }
    }

    private void workload(Workload work) {
        if (work.quarantined().tasks() > 0) {
            add(
                    Finding.Type.QUARANTINE,
                    TROUBLE,
                    work,
                    "has %s in quarantine.".formatted(tasks(work.quarantined())),
                    "A task's history says why. Fix the cause, then release the task, or cancel it.");
        }
        if (work.blockedKeys() > 0) {
            blocked(work);
        }
        if (work.failed().tasks() > 0) {
            add(
                    Finding.Type.FAILED_TASKS,
                    NOTICE,
                    work,
                    "has %s that failed for good.".formatted(tasks(work.failed())),
                    "A failed task stays until it is retried or deleted.");
        }
        work.oldestDue().ifPresent(waited -> due(work, waited));
        work.dueSchedules()
                .filter(due -> isActive(work) && reaches(due.lateBy(), MAX_WAIT))
                .ifPresent(due -> add(
                        Finding.Type.SCHEDULE_OVERDUE,
                        TROUBLE,
                        work,
                        "has %s due, and %s is %s late."
                                .formatted(
                                        count(due.count(), "schedule"),
                                        Printable.quoted(due.latest()),
                                        Units.time(due.lateBy())),
                        work.workers() == 0
                                ? "Start a worker that serves the queue and handles the kind, or remove the schedule."
                                : "Its workers are not firing it. Look at their logs."));
    }

    private void due(Workload work, Duration waited) {
        String due = "has %s due, the oldest for %s".formatted(tasks(work.ready()), Units.time(waited));
        if (work.paused()) {
            add(Finding.Type.PAUSED, NOTICE, work, due + ", and is paused.", "Resume it when the work may go on.");
        } else if (work.workers() == 0) {
            add(
                    Finding.Type.UNHANDLED,
                    reaches(waited, MAX_WAIT) ? TROUBLE : NOTICE,
                    work,
                    due + ", and no live worker handles it.",
                    "Start a worker that serves the queue and handles the kind.");
        } else if (isActive(work)
                && work.blockedKeys() == 0
                && reaches(waited, BACKLOG)
                && !reaches(work.oldestRunnable().orElse(Duration.ZERO), BACKLOG)) {
            limited(work, due);
        }
    }

    private void limited(Workload work, String due) {
        Optional<HeldKey> held = overview.heldKeys().stream()
                .filter(key -> key.kind().equals(work.kind()))
                .findFirst();
        add(
                Finding.Type.LIMITED,
                NOTICE,
                work,
                due
                        + held.map(key -> ", and a snooze holds its key %s for another %s."
                                        .formatted(
                                                Printable.quoted(key.flowKey()),
                                                Units.time(Duration.between(overview.takenAt(), key.until()))))
                                .orElse(", blocked by a rate or by the order of their keys."),
                held.map(key -> "The key goes on by itself then. Task %s snoozed it.".formatted(key.taskId()))
                        .orElse(
                                "If it should go faster, raise the rate, or see to the delayed task at the head of the key."));
    }

    private void blocked(Workload work) {
        String first = overview.blockedKeys().stream()
                .filter(key -> key.queue().equals(work.queue()) && key.kind().equals(work.kind()))
                .findFirst()
                .map(key -> ": %s waits for task %s, which %s"
                        .formatted(
                                Printable.quoted(key.flowKey()),
                                key.taskId(),
                                key.state() == TaskState.FAILED ? "has failed" : "is quarantined"))
                .orElse("");
        add(
                Finding.Type.BLOCKED_KEY,
                TROUBLE,
                work,
                "has %s%s.".formatted(count(work.blockedKeys(), "blocked key"), first),
                "If the task in the way has failed, retry or delete it. If it is in quarantine, release or cancel it. KeyOrder.SKIP_STUCK lets the rest pass.");
    }

    private void orphans(List<String> names) {
        if (!names.isEmpty()) {
            String others = names.size() == 1
                    ? ""
                    : " The same holds for %s%s."
                            .formatted(
                                    names.size() == Overview.LISTED_KEYS ? "at least " : "",
                                    count(names.size() - 1, "other schedule"));
            add(
                    Finding.Type.SCHEDULE_ORPHANED,
                    NOTICE,
                    "Schedule %s does not fire, because no running node declares it.%s"
                            .formatted(Printable.quoted(names.get(0)), others),
                    "If a deploy renamed or removed it, delete it. Otherwise start a node that declares it.");
        }
    }

    private void snapshot(Overview.Snapshot snapshot) {
        if (reaches(snapshot.age(), OLD_SNAPSHOT)) {
            add(
                    Finding.Type.OLD_SNAPSHOT,
                    TROUBLE,
                    "A transaction (%s) has been open for %s, and holds back vacuum."
                            .formatted(Printable.line(snapshot.holder(), 100), Units.time(snapshot.age())),
                    "The queue's tables grow until it ends. Commit it, or end its session.");
        }
    }

    /** Work that is paused or held is expected to wait, and has findings of its own. */
    private boolean isActive(Workload work) {
        return !work.paused()
                && overview.troubledKinds().stream()
                        .noneMatch(kind -> kind.name().equals(work.kind()) && kind.state() == KindStatus.State.HELD);
    }

    /** Adds a finding that concerns no one queue or kind. */
    private void add(Finding.Type type, Severity severity, String message, String advice) {
        add(type, severity, null, null, message, advice);
    }

    private void add(Finding.Type type, Severity severity, Workload work, String predicate, String advice) {
        String message = "Kind \"%s\" in queue \"%s\" %s".formatted(work.kind(), work.queue(), predicate);
        add(type, severity, work.queue(), work.kind(), message, advice);
    }

    private void add(
            Finding.Type type,
            Severity severity,
            @Nullable String queue,
            @Nullable String kind,
            String message,
            String advice) {
        findings.add(
                new Finding(type, severity, Optional.ofNullable(queue), Optional.ofNullable(kind), message, advice));
    }

    private static Duration longest(List<Workload> workloads, Function<Workload, Optional<Duration>> age) {
        return workloads.stream()
                .flatMap(work -> age.apply(work).stream())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    private static boolean reaches(Duration age, Duration limit) {
        return age.compareTo(limit) >= 0;
    }

    private static String tasks(Tally tally) {
        long rounded = new BigDecimal(tally.tasks(), new MathContext(2)).longValue();
        return tally.estimated() ? "about " + count(rounded, "task") : count(tally.tasks(), "task");
    }

    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
