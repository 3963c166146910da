package dev.cordon;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The state of a whole queue at one moment. It comes from the database alone, so no restart resets it.
 *
 * @param takenAt by the database's clock, from which every age here is counted
 * @param recentDeaths deaths within {@link #DEATH_WINDOW}; the workers of one process count as one death
 * @param latestDeaths the latest {@value #LISTED_KEYS} of the recent deaths, newest first
 * @param liveWorkers workers whose last heartbeat is within their lease
 * @param silentWorkers workers that are past their lease, and whose death no other worker has recorded
 * @param stuckRuns runs on live workers that were told to stop, and have not
 * @param workerNotices those of the live workers, the oldest worker first
 * @param workloads each queue and kind that has a task or a due schedule, or has ever had a success, in that order
 * @param troubledKinds the kinds that are on trial or held, by name
 * @param blockedKeys the first {@value #LISTED_KEYS} by the task that blocks them; each workload counts all of its own
 * @param heldKeys the {@value #LISTED_KEYS} whose holds end last, in that order
 * @param orphanedSchedules the names of the first {@value #LISTED_KEYS} schedules that are {@linkplain ScheduleStatus#orphaned() orphaned}
 * @param oldestSnapshot the oldest transaction in the database that keeps vacuum from removing rows
 */
public record Overview(
        Instant takenAt,
        int recentDeaths,
        Optional<Duration> sinceLastDeath,
        List<RecentDeath> latestDeaths,
        int liveWorkers,
        int silentWorkers,
        int stuckRuns,
        List<WorkerNotice> workerNotices,
        List<Workload> workloads,
        List<KindStatus> troubledKinds,
        List<BlockedKey> blockedKeys,
        List<HeldKey> heldKeys,
        List<String> orphanedSchedules,
        Optional<Snapshot> oldestSnapshot) {

    public static final Duration DEATH_WINDOW = Duration.ofHours(1);
    public static final int LISTED_KEYS = 100;

    public Overview {
        workloads = workloads.stream()
                .sorted(Comparator.comparing(Workload::queue).thenComparing(Workload::kind))
                .toList();
        latestDeaths = latestDeaths.stream()
                .sorted(Comparator.comparing(RecentDeath::age))
                .limit(LISTED_KEYS)
                .toList();
        workerNotices = List.copyOf(workerNotices);
        troubledKinds = List.copyOf(troubledKinds);
        orphanedSchedules = List.copyOf(orphanedSchedules);
        heldKeys = heldKeys.stream()
                .sorted(Comparator.comparing(HeldKey::until).reversed().thenComparingLong(HeldKey::taskId))
                .limit(LISTED_KEYS)
                .toList();
        blockedKeys = blockedKeys.stream()
                .sorted(Comparator.comparingLong(BlockedKey::taskId)
                        .thenComparing(BlockedKey::queue)
                        .thenComparing(BlockedKey::kind))
                .limit(LISTED_KEYS)
                .toList();
    }

    /** What is wrong or worth knowing, trouble first. It depends on this overview alone. */
    public List<Finding> findings() {
        return new Diagnosis(this).findings();
    }

    /** The verdict on the {@link #latestDeaths}. Empty if there are fewer than three. */
    public Optional<CrashLoop> crashLoop() {
        return CrashLoop.of(latestDeaths, liveWorkers);
    }

    /** Whether no finding is trouble. An idle queue is healthy, even with no worker. */
    public boolean isHealthy() {
        return findings().stream().noneMatch(Finding::isTrouble);
    }

    /**
     * An open transaction.
     *
     * @param holder a session by its server process, as in {@code pid 4711}, or a prepared transaction by its name
     */
    public record Snapshot(Duration age, String holder) {}
}
