package dev.cordon.worker.record;

import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.HandlerResult;
import dev.cordon.worker.run.PrefetchEstimator;
import dev.cordon.worker.run.RunOutcome;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the outcomes of the runs that have ended, and only then frees their slots. It passes many successes to the
 * {@link BackgroundRecorder}, and leaves a few for the next claim to record, which saves a round trip.
 */
public final class Recorder implements Step {
    private static final Duration LOCK_RETRY_INTERVAL = Duration.ofMillis(100);
    /** Fewer successes than this are not worth passing to another thread. */
    private static final int LARGE_BATCH = 100;

    private static final HandlerResult NOT_COMMITTED = HandlerResult.failure(
            "The handler returned, but the transaction in which it completed its task did not commit.");

    private final Duration lease;
    private final RunStore store;
    private final RandomGenerator random;
    private final CurrentIdentity identity;
    private final Slots slots;
    private final PrefetchEstimator estimator;
    private final BackgroundRecorder background;
    private final RunFindings findings;
    private final Monitor monitor;
    private final ActivityReporter reporter;
    private final ActivityLog activityLog;
    private final EventDispatcher events;
    private BackgroundRecorder.@Nullable Batch backgroundBatch;
    private volatile long succeeded;
    private boolean retrying;
    private boolean waitingForTransaction;
    private List<Execution> leftForClaim = List.of();
    /** False from a claim that fails, or cannot be made, until one succeeds. Successes are then recorded here. */
    private boolean claimsWork;
    /** Whether a claim that failed may have recorded successes. */
    private boolean replyLost;

    public Recorder(
            Duration lease,
            RunStore store,
            RandomGenerator random,
            CurrentIdentity identity,
            Slots slots,
            PrefetchEstimator estimator,
            BackgroundRecorder background,
            RunFindings findings,
            Monitor monitor,
            ActivityReporter reporter,
            ActivityLog activityLog,
            EventDispatcher events) {
        this.lease = lease;
        this.store = store;
        this.random = random;
        this.identity = identity;
        this.slots = slots;
        this.estimator = estimator;
        this.background = background;
        this.findings = findings;
        this.monitor = monitor;
        this.reporter = reporter;
        this.activityLog = activityLog;
        this.events = events;
    }

    /** Nothing is claimed until a failed write is retried, so that a failing store gets no more to record. */
    @Override
    public Duration step() {
        retrying = slots.beginRecording() || replyLost;
        replyLost = false;
        leftForClaim = List.of();
        waitingForTransaction = false;
        collectBackgroundBatch();
        Identity me = identity.get();
        List<Execution> ended = new ArrayList<>();
        List<Execution> transactional = new ArrayList<>();
        for (Execution run : slots.all()) {
            RunOutcome outcome = run.outcome();
            if (!run.owner().equals(me) || run.owner().isDeclaredDead()) {
                if (outcome != null) {
                    freeSlots(List.of(run));
                }
            } else if (outcome == null) {
                recordTimeout(run);
            } else if (canRecordNow(outcome)) {
                (run.handle().usedTransaction() ? transactional : ended).add(run);
            }
        }
        if (me != null && !me.isDeclaredDead()) {
            findings.storeStuckRuns(me);
        }
        if (me != null && !transactional.isEmpty()) {
            ended.addAll(stillOwned(me, transactional));
        }

        if (me != null && !ended.isEmpty()) {
            record(me, ended);
        }
        slots.endRecording();
        if (retrying) {
            events.report(WorkerEvent.RECORDING_RECOVERED);
        }
        return waitingForTransaction ? LOCK_RETRY_INTERVAL : UNTIL_WOKEN;
    }

    public long succeeded() {
        return succeeded;
    }

    /** Returns the successes that the next claim should record. Their identity cannot end before they are recorded. */
    public List<Execution> successesForClaim() {
        return leftForClaim;
    }

    /** Makes a claim that records {@link #successesForClaim}, and frees their slots. */
    public ClaimResult recordWithClaim(Supplier<ClaimResult> claim) {
        boolean lostBefore = replyLost;
        claimsWork = false;
        replyLost |= !leftForClaim.isEmpty();
        ClaimResult result = claim.get();
        replyLost = lostBefore;
        if (!leftForClaim.isEmpty()) {
            countSuccesses(result.succeeded());
            leftForClaim.forEach(this::freeSlot);
            leftForClaim = List.of();
            events.report(WorkerEvent.SLOTS_FREED_BY_CLAIM);
        }
        return result;
    }

    /** Notes that a claim has started its runs, so that the next is likely to work too. */
    public void markClaimsWorking() {
        claimsWork = true;
    }

    /** Has the next step record the successes that no claim has recorded. */
    public void takeBackSuccesses() {
        if (!leftForClaim.isEmpty()) {
            claimsWork = false;
            leftForClaim = List.of();
            events.report(WorkerEvent.SUCCESSES_TAKEN_BACK);
        }
    }

    /** An interruption is stored with the death. A success waits for the background batch, which may contain it. */
    private boolean canRecordNow(RunOutcome outcome) {
        return outcome != RunOutcome.INTERRUPTED && (outcome != RunOutcome.SUCCEEDED || backgroundBatch == null);
    }

    /** Adds a timeout to the history at once, since the thread may never return. */
    private void recordTimeout(Execution run) {
        NewEvent event = run.isStopping() ? run.event() : null;
        if (event == null) {
            return;
        }
        if (!store.update(run.owner().id(), Map.of(run.id(), RunUpdate.of(event)))
                .isEmpty()) {
            run.clearEvent();
            activityLog.event(run.taskId(), run.task().kind(), event);
        }
    }

    /** Checks the handlers' transactions first, so that one which is still open delays no other task. */
    private List<Execution> stillOwned(Identity me, List<Execution> runs) {
        List<RunStore.TransactionCheck> checks =
                runs.stream().map(this::checkOf).toList();
        List<RunStore.Ownership> ownerships = store.checkTransactions(me.id(), checks);
        List<Execution> owned = new ArrayList<>();
        for (int i = 0; i < runs.size(); i++) {
            if (isStillOwned(runs.get(i), ownerships.get(i), checks.get(i).successExpected())) {
                owned.add(runs.get(i));
            }
        }
        return owned;
    }

    private RunStore.TransactionCheck checkOf(Execution run) {
        // A write whose reply was lost may have ended the task too, and then only the run's own outcome counts.
        boolean successExpected = run.handle().completedInTransaction() || run.outcome() == RunOutcome.SUCCEEDED;
        // If the network dropped the connection, the server keeps the transaction open for hours, and only this worker
        // can end it.
        boolean overdue = run.handle().hasOpenTransaction() && run.hasBeenOverFor(lease);
        return new RunStore.TransactionCheck(run.task(), successExpected, overdue);
    }

    private boolean isStillOwned(Execution run, RunStore.Ownership ownership, boolean successExpected) {
        run.handle().openTransaction(ownership == RunStore.Ownership.LOCKED);
        switch (ownership) {
            case LOCKED -> waitingForTransaction = true;
            case LOST -> freeSlots(List.of(run));
            case SUCCEEDED -> {
                countSuccesses(successExpected ? 1 : 0);
                freeSlots(List.of(run));
            }
            case OWNED -> {
                if (run.outcome() == RunOutcome.SUCCEEDED && run.handle().completedInTransaction()) {
                    run.replaceResult(NOT_COMMITTED);
                }
            }
        }
        return ownership == RunStore.Ownership.OWNED;
    }

    private void record(Identity me, List<Execution> ended) {
        List<Execution> successes = new ArrayList<>();
        Map<RunId, Execution> others = new LinkedHashMap<>();
        for (Execution run : ended) {
            if (run.outcome() == RunOutcome.SUCCEEDED) {
                successes.add(run);
            } else {
                others.put(run.id(), run);
            }
        }
        if (!successes.isEmpty()) {
            recordSuccesses(me, successes);
        }
        if (!others.isEmpty()) {
            ProgressReports.send(store, me, others.values());
            List<Transition> transitions = store.finish(
                    me.id(), others.keySet(), task -> transition(task, Objects.requireNonNull(others.get(task.run()))));
            freeSlots(List.copyOf(others.values()));
            events.report(WorkerEvent.UNSUCCESSFUL_RUNS_RECORDED);
            transitions.forEach(activityLog::transition);
            transitions.forEach(each -> findings.recorded(
                    Objects.requireNonNull(others.get(each.task().run())), each));
        }
    }

    /**
     * Any task of a stuck bulk call may be the cause. So each counts an interruption that killed no worker, as for a crash in a
     * sandbox, and its next call is its own.
     */
    private Transition transition(StoredTask task, Execution run) {
        return run.outcome() == RunOutcome.STUCK && run.sharesItsCall()
                ? new RetryPolicy(run.binding().kind(), random)
                        .sandboxCrashed(task, Stream.ofNullable(run.event()).toList())
                : RunTransitions.of(task, run, lease, random);
    }

    private void recordSuccesses(Identity me, List<Execution> runs) {
        saveResults(me, runs);
        backgroundBatch = runs.size() < LARGE_BATCH || retrying ? null : background.offer(me, runs);
        if (backgroundBatch != null) {
            return;
        }
        if (claimsWork && !retrying) {
            leftForClaim = runs;
            events.report(WorkerEvent.SUCCESSES_LEFT_FOR_CLAIM);
        } else {
            int accepted =
                    store.succeed(me.id(), runs.stream().map(Execution::id).toList());
            countSuccesses(retrying ? runs.size() : accepted);
            freeSlots(runs);
        }
    }

    private void saveResults(Identity me, List<Execution> runs) {
        Map<RunId, NewStep> results = new LinkedHashMap<>();
        for (Execution run : runs) {
            NewStep result = run.handle().unstoredResult();
            if (result != null) {
                results.put(run.id(), result);
            }
        }
        if (!results.isEmpty()) {
            store.saveResults(me.id(), results);
        }
    }

    private void collectBackgroundBatch() {
        BackgroundRecorder.Batch batch = backgroundBatch;
        if (batch != null && batch.isOver()) {
            backgroundBatch = null;
            retrying |= batch.accepted().isEmpty();
            batch.accepted().ifPresent(accepted -> {
                countSuccesses(accepted);
                freeSlots(batch.runs());
            });
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this step writes the count.
    private void countSuccesses(int successes) {
        succeeded += successes;
    }

    private void freeSlots(List<Execution> runs) {
        runs.forEach(this::freeSlot);
        events.report(WorkerEvent.SLOTS_FREED);
    }

    private void freeSlot(Execution run) {
        if (run.holdsKey()) {
            run.endPendingHold(slots.all());
        }
        slots.remove(run);
        estimator.observe(run);
        if (run.hasStarted()) {
            reporter.add(run);
            monitor.ran(run.handle(), run.word(Objects.requireNonNull(run.outcome())), run.nanos());
        }
        if (run.isTick()) {
            events.report(WorkerEvent.TICK_RECORDED);
        }
    }
}
