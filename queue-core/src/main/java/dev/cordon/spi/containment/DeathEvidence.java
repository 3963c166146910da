package dev.cordon.spi.containment;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored facts from which a policy decides on a worker's death.
 *
 * @param isolating the kind that the worker had {@linkplain IsolationStore#reserve reserved}
 * @param atMostOnce the kinds that it had registered as running at most once
 * @param owned its tasks, last claimed first
 * @param completed the runs whose transactions had completed their tasks, and whose handlers had not returned
 * @param related other unfinished tasks that were interrupted in an epoch in which one of its tasks was interrupted too, and the
 *     suspects that are due
 * @param kinds the kinds of all these tasks, by name
 * @param pastDeaths the latest first
 */
public record DeathEvidence(
        String worker,
        HeartbeatStatus status,
        long epoch,
        @Nullable String isolating,
        Set<String> atMostOnce,
        List<OwnedTask> owned,
        List<CompletedRun> completed,
        List<StoredTask> related,
        Map<String, Kind> kinds,
        List<PastDeath> pastDeaths) {

    /** A waiting task may have been replaced by one of a kind that no worker has stored yet. */
    public Kind kind(String name) {
        return kinds.getOrDefault(name, new Kind(PoisonPolicy.defaults(), KindCounters.CLEAN));
    }

    public DeathEvidence withNoTaskAlone() {
        List<OwnedTask> notAlone = owned.stream()
                .map(run -> new OwnedTask(run.task(), run.age(), false))
                .toList();
        return new DeathEvidence(
                worker, status, epoch, null, atMostOnce, notAlone, completed, related, kinds, pastDeaths);
    }

    /** All the tasks that the worker was running, as the log of deaths lists them. */
    public List<Death.HeldTask> heldTasks() {
        return Stream.concat(
                        owned.stream().map(OwnedTask::held), completed.stream().map(CompletedRun::task))
                .toList();
    }

    /**
     * A task that the worker owns.
     *
     * @param age from its claim to the last heartbeat, and never negative
     * @param alone whether it was claimed alone, and no other work has started beside it since
     */
    public record OwnedTask(StoredTask task, Duration age, boolean alone) {
        public Death.HeldTask held() {
            return new Death.HeldTask(task.id(), task.queue(), task.kind(), task.payloadBytes(), age, alone);
        }
    }

    /** A run whose task has succeeded, and the lane from which it was claimed. */
    public record CompletedRun(Death.HeldTask task, Lane lane) {}

    /** A kind, as stored. */
    public record Kind(PoisonPolicy poison, KindCounters counters) {}
}
