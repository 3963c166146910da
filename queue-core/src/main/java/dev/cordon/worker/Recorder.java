package dev.cordon.worker;

import dev.cordon.policy.RunEndings;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes the outcomes of all runs that have ended since it last looked, and only then frees their slots. */
final class Recorder implements Step {
    private final WorkerContext context;
    private final Dispatch dispatch;
    private volatile long succeeded;

    Recorder(WorkerContext context) {
        this.context = context;
        this.dispatch = context.store().dispatch();
    }

    @Override
    public Duration step() {
        Identity me = context.identity();
        List<Execution> successes = new ArrayList<>();
        Map<Long, Execution> others = new LinkedHashMap<>();
        for (Execution run : context.slots().all()) {
            Outcome outcome = run.outcome();
            if (!run.owner().equals(me) || run.owner().isDismissed()) {
                if (outcome != null) {
                    free(List.of(run));
                }
            } else if (outcome == null) {
                noteTimeout(run);
            } else if (outcome == Outcome.SUCCEEDED) {
                successes.add(run);
            } else if (outcome != Outcome.INTERRUPTED) {
                others.put(run.taskId(), run);
            }
        }
        if (me != null && !successes.isEmpty()) {
            recordSuccesses(me, successes);
        }
        if (me != null && !others.isEmpty()) {
            recordOthers(me, others);
        }
        return UNTIL_SIGNALLED;
    }

    long succeeded() {
        return succeeded;
    }

    /** A thread may never return, so its timeout goes into the history at once. */
    private void noteTimeout(Execution run) {
        Note note = run.isStopping() ? run.note() : null;
        if (note != null) {
            dispatch.note(run.owner().id(), run.taskId(), note);
            run.noted();
            Journal.note(run.task(), note);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this step writes the count.
    private void recordSuccesses(Identity me, List<Execution> runs) {
        succeeded +=
                dispatch.succeed(me.id(), runs.stream().map(Execution::taskId).toList());
        free(runs);
    }

    private void recordOthers(Identity me, Map<Long, Execution> runs) {
        List<Move> moves = dispatch.finish(
                me.id(), runs.keySet(), task -> move(task, Objects.requireNonNull(runs.get(task.id()))));
        free(List.copyOf(runs.values()));
        context.signals().promote.raise();
        moves.forEach(Journal::move);
    }

    private Move move(Entry task, Execution run) {
        List<Note> notes = Stream.ofNullable(run.note()).toList();
        return switch (Objects.requireNonNull(run.outcome())) {
            case FAILED, TIMED_OUT ->
                RunEndings.failure(
                        task, notes, context.settings().binding(task.kind()).kind(), context.random());
            case FAILED_FOR_GOOD -> RunEndings.permanentFailure(task, notes);
            case HANDED_BACK -> RunEndings.handBack(task);
            case SUCCEEDED, INTERRUPTED -> throw new IllegalStateException("Not a move: " + run.outcome());
        };
    }

    private void free(List<Execution> runs) {
        runs.forEach(context.slots()::remove);
        context.signals().claim.raise();
        context.signals().isolate.raise();
        context.signals().lifecycle.raise();
    }
}
