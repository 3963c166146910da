package dev.cordon.worker;

import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the outcomes of all runs that have ended since it last looked, and only then frees their slots. */
final class Recorder implements Step {
    private static final Duration WHILE_LOCKED = Duration.ofMillis(100);
    /** Fewer successes than this are not worth a change of threads. */
    private static final int LARGE_BATCH = 100;

    private static final Result NOT_COMMITTED =
            Result.failure("The handler returned, but the transaction in which it completed its task did not commit.");

    private final WorkerContext context;
    private final RunStore dispatch;
    private final Sideline sideline;
    private Sideline.@Nullable Batch aside;
    private volatile long succeeded;
    private boolean retrying;
    private boolean waiting;

    Recorder(WorkerContext context, Sideline sideline) {
        this.context = context;
        this.sideline = sideline;
        this.dispatch = context.store().runs();
    }

    /** Nothing is claimed while a write is in doubt, so that a store which fails is given no more to record. */
    @Override
    public Duration step() {
        retrying = context.slots().beginRecording();
        waiting = false;
        collectAside();
        Identity me = context.identity();
        List<Execution> ended = new ArrayList<>();
        for (Execution run : context.slots().all()) {
            Outcome outcome = run.outcome();
            if (!run.owner().equals(me) || run.owner().isDismissed()) {
                if (outcome != null) {
                    free(List.of(run));
                }
            } else if (outcome == null) {
                noteTimeout(run);
            } else if (isFree(outcome) && (!run.handle().usedTransaction() || isStillHeld(run))) {
                ended.add(run);
            }
        }

        if (me != null && !ended.isEmpty()) {
            record(me, ended);
        }
        context.slots().endRecording();
        if (retrying) {
            context.signals().claim.raise();
        }
        return waiting ? WHILE_LOCKED : UNTIL_SIGNALLED;
    }

    long succeeded() {
        return succeeded;
    }

    /** The move for a run that has ended in anything but success. */
    Transition move(StoredTask task, Execution run) {
        List<NewEvent> notes = Stream.ofNullable(run.note()).toList();
        RetryPolicy policy = new RetryPolicy(run.binding().kind(), context.random());
        return switch (Objects.requireNonNull(run.outcome())) {
            case FAILED -> policy.failure(task, notes);
            case FAILED_FOR_GOOD -> policy.permanentFailure(task, notes);
            case TIMED_OUT -> policy.timeout(task, notes);
            case SNOOZED -> RetryPolicy.snooze(task, run.snooze());
            // The last two come here only when a worker that leaves has had to end a handler's transaction.
            case CANCELLED, DRAINED, SUCCEEDED, INTERRUPTED ->
                run.hasStarted() ? policy.stopped(task) : RetryPolicy.handBack(task);
        };
    }

    /** Whether it is this step's to record now. Any success may be in the batch that is being recorded aside. */
    private boolean isFree(Outcome outcome) {
        return outcome != Outcome.INTERRUPTED && (outcome != Outcome.SUCCEEDED || aside == null);
    }

    /** A thread may never return, so its timeout goes into the history at once. */
    private void noteTimeout(Execution run) {
        NewEvent event = run.isStopping() ? run.note() : null;
        if (event == null) {
            return;
        }
        if (!dispatch.update(run.owner().id(), Map.of(run.id(), RunUpdate.of(event)))
                .isEmpty()) {
            run.noted();
            context.journal().note(run.taskId(), run.task().kind(), event);
        }
    }

    /** Finds out what the handler's transaction did, so that one which is still open holds up no other task. */
    private boolean isStillHeld(Execution run) {
        // A write whose reply was lost may have ended the task too, and then only the run's own outcome counts.
        boolean successExpected = run.handle().completedInTransaction() || run.outcome() == Outcome.SUCCEEDED;
        // If the network lost its connection, the server keeps the transaction open for hours, and nobody else can end
        // it.
        boolean overdue = run.handle().hasOpenTransaction()
                && run.hasBeenOverFor(context.settings().lease());
        RunStore.Ownership ownership = dispatch.checkTransaction(
                run.owner().id(), new RunStore.TransactionCheck(run.task(), successExpected, overdue));
        run.handle().openTransaction(ownership == RunStore.Ownership.LOCKED);
        switch (ownership) {
            case LOCKED -> waiting = true;
            case LOST -> free(List.of(run));
            case SUCCEEDED -> {
                count(successExpected ? 1 : 0);
                free(List.of(run));
            }
            case OWNED -> {
                if (run.outcome() == Outcome.SUCCEEDED && run.handle().completedInTransaction()) {
                    run.overrule(NOT_COMMITTED);
                }
            }
        }
        return ownership == RunStore.Ownership.OWNED;
    }

    private void record(Identity me, List<Execution> ended) {
        List<Execution> successes = new ArrayList<>();
        Map<RunId, Execution> others = new LinkedHashMap<>();
        for (Execution run : ended) {
            if (run.outcome() == Outcome.SUCCEEDED) {
                successes.add(run);
            } else {
                others.put(run.id(), run);
            }
        }
        if (!successes.isEmpty()) {
            recordSuccesses(me, successes);
        }
        if (!others.isEmpty()) {
            ProgressReports.send(dispatch, me, others.values());
            List<Transition> moves = dispatch.finish(
                    me.id(), others.keySet(), task -> move(task, Objects.requireNonNull(others.get(task.run()))));
            free(List.copyOf(others.values()));
            context.signals().promote.raise();
            moves.forEach(context.journal()::move);
        }
    }

    private void recordSuccesses(Identity me, List<Execution> runs) {
        aside = runs.size() < LARGE_BATCH || retrying ? null : sideline.offer(me, runs);
        if (aside == null) {
            int passed =
                    dispatch.succeed(me.id(), runs.stream().map(Execution::id).toList());
            count(retrying ? runs.size() : passed);
            free(runs);
        }
    }

    private void collectAside() {
        Sideline.Batch batch = aside;
        if (batch != null && batch.isOver()) {
            aside = null;
            retrying |= batch.passed().isEmpty();
            batch.passed().ifPresent(passed -> {
                count(passed);
                free(batch.runs());
            });
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this step writes the count.
    private void count(int successes) {
        succeeded += successes;
    }

    private void free(List<Execution> runs) {
        for (Execution run : runs) {
            context.slots().remove(run);
            context.pace().observe(run);
            if (run.hasStarted()) {
                context.monitor()
                        .ran(run.handle(), Objects.requireNonNull(run.outcome()).word(), run.nanos());
            }
            if (run.isTick()) {
                context.signals().fire.raise();
            }
        }
        context.signals().claim.raise();
        context.signals().isolate.raise();
        context.signals().lifecycle.raise();
    }
}
