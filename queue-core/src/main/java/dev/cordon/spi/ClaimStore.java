package dev.cordon.spi;

import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.Lane;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives due tasks to a worker. A worker that has been declared dead gets none. */
public interface ClaimStore {
    /**
     * Claims due tasks of the given kinds, except those that are paused, are on trial, have a flow key, or whose kind has limits.
     *
     * <p>Each queue gives its interrupted tasks first. The rest go by priority: {@link Lane#AHEAD} first, then the backlog in the
     * order in which it became ready. The claim stops at the demand's slots, or before the task that would exceed its bytes, but
     * takes at least one task. It may go on into the demand's prefetch, while every task so far is from the backlog and of a quick kind.
     */
    List<Claim> claim(long worker, List<String> kinds, List<String> quickKinds, List<Demand> demands);

    /** The queues and kinds in scope that have a due task which is not a suspect, sorted. It leaves out what is on trial, held or paused. */
    List<Backlog> backlogs(Scope scope);

    /**
     * Locks a kind against other admissions, and carries out the rule's decision. The result lists only the chosen tasks that
     * had not changed meanwhile. It is empty if the worker is dead, the kind is held or paused, or the lock is not granted soon.
     */
    Optional<Admission> admit(long worker, String kind, AdmissionRule rule);

    /** Reads payloads. It is separate from the claim, so that a payload which kills its reader counts as an interruption. */
    Map<Long, LoadedTask> load(Collection<Long> taskIds);
}
