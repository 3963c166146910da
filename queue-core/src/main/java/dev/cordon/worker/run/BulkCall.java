package dev.cordon.worker.run;

import dev.cordon.BulkItem;
import dev.cordon.Handler;
import dev.cordon.PayloadCodec;
import dev.cordon.Run;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.util.UntimedWaits;
import dev.cordon.worker.log.TaskMdc;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.step.WaitError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes the payloads of several tasks, calls their bulk handler once, and gives each run its own result. */
public final class BulkCall<T> implements Runner.PendingCall {
    /** Counts as neither an attempt nor an interruption. */
    private static final HandlerResult HANDED_BACK = HandlerResult.of(RunOutcome.DRAINED);

    @SuppressWarnings("UnnecessaryLambda") // Allocated in advance, since there may be no memory when it is needed.
    private static final Supplier<HandlerResult> OUT_OF_MEMORY = () -> HandlerResult.OUT_OF_MEMORY;

    @SuppressWarnings("UnnecessaryLambda") // Likewise.
    private static final Supplier<HandlerResult> UNKNOWN_ERROR = () -> Execution.UNKNOWN_ERROR;

    private final HandlerBinding.InBulk<T> binding;
    private final PayloadCodec codec;
    private final Monitor monitor;
    private final SharedCall shared;
    private final List<Item> items = new ArrayList<>();

    BulkCall(HandlerBinding.InBulk<T> binding, PayloadCodec codec, Monitor monitor, SharedCall shared) {
        this.binding = binding;
        this.codec = codec;
        this.monitor = monitor;
        this.shared = shared;
    }

    public SharedCall shared() {
        return shared;
    }

    void add(Execution run, LoadedTask loaded) {
        shared.runs().add(run);
        items.add(new Item(run, loaded));
    }

    @Override
    public List<Execution> runs() {
        return shared.runs();
    }

    @Override
    public boolean begin(@Nullable Thread thread) {
        int started = 0;
        // The size must be known before a run can time out.
        shared.setSize(items.size());
        for (int i = 0; i < items.size(); i++) {
            started += items.get(i).execution.begin(thread) ? 1 : 0;
        }
        shared.setSize(started);
        return started > 0;
    }

    @Override
    public boolean wasGivenUp() {
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i).execution.wasGivenUp()) {
                return true;
            }
        }
        return false;
    }

    /** It gives every run an outcome, even with a full heap. */
    @Override
    public HandlerResult finish(Duration recordWithin) {
        Supplier<HandlerResult> ofUnfinished = UNKNOWN_ERROR;
        try {
            ThreadState before = ThreadState.clear();
            try {
                return decodeAndHandle(recordWithin);
            } finally {
                before.restore();
            }
        } catch (OutOfMemoryError e) {
            ofUnfinished = OUT_OF_MEMORY;
            return HandlerResult.OUT_OF_MEMORY;
        } finally {
            for (int i = 0; i < items.size(); i++) {
                if (items.get(i).isRunning()) {
                    items.get(i).execution.handle().close();
                    items.get(i).execution.finish(ofUnfinished, recordWithin);
                }
            }
        }
    }

    private HandlerResult decodeAndHandle(Duration recordWithin) {
        List<Item> given = decode(recordWithin);
        if (given.isEmpty()) {
            return HandlerResult.SUCCESS;
        }
        shared.setSize(given.size());
        TaskMdc.enter(given.get(0).execution.taskId(), binding.kind().name());
        given.forEach(Item::beginSpan);
        HandlerResult whole = handle(List.copyOf(given));
        HandlerResult share = shareOf(whole, given);
        // Each span is inside the one before it.
        for (int i = given.size() - 1; i >= 0; i--) {
            given.get(i).conclude(share, whole.thrown(), recordWithin);
        }
        return whole;
    }

    /** Returns the items for the handler, and ends the runs of the others. */
    private List<Item> decode(Duration recordWithin) {
        List<Item> decoded = new ArrayList<>(items.size());
        for (Item item : items) {
            if (item.isRunning() && item.decode(recordWithin)) {
                decoded.add(item);
            }
        }
        decoded.removeIf(item -> item.endIfStopping(recordWithin));
        // Ending a run clears the thread's interrupt, which may have been meant for the whole call.
        if (!decoded.isEmpty() && shared.stoppedAt().isPresent()) {
            decoded.removeIf(item -> item.endIfStopping(recordWithin));
        }
        return decoded;
    }

    private HandlerResult handle(List<BulkItem<T>> given) {
        try {
            UntimedWaits.setForThread(shared.untimed());
            binding.handler().handle(given);
            return HandlerResult.SUCCESS;
        } catch (Throwable thrown) {
            return HandlerResult.ofHandler(thrown);
        }
    }

    /** Returns the result of each item that has none of its own. */
    private HandlerResult shareOf(HandlerResult whole, List<Item> given) {
        if (appliesToEveryItem(whole.outcome())) {
            return whole;
        }
        Throwable thrown = whole.thrown();
        List<Item> active =
                given.stream().filter(item -> item.execution.goesOn()).toList();
        if (!active.isEmpty()) {
            shared.markFailed("threw "
                    + (thrown == null ? "an exception" : thrown.getClass().getName()));
        }
        // A task of an at-most-once kind that is handed back ends with its outcome unknown.
        if (given.size() == 1 || (binding.kind().isAtMostOnce() && !(thrown instanceof WaitError))) {
            return whole;
        }
        if (!active.isEmpty() && !(thrown instanceof WaitError)) {
            active.get(0).execution.reportToBreaker(whole);
        }
        return HANDED_BACK;
    }

    private static boolean appliesToEveryItem(RunOutcome outcome) {
        return outcome == RunOutcome.SUCCEEDED
                || outcome == RunOutcome.SNOOZED
                || outcome == RunOutcome.SANDBOX_UNAVAILABLE
                || outcome == RunOutcome.INTERRUPTED;
    }

    private final class Item implements BulkItem<T> {
        private final Execution execution;
        private final @Nullable String trace;
        private byte @Nullable [] encoded;
        private @Nullable T payload;
        private Monitor.Span span = Monitor.Span.NONE;
        private @Nullable Throwable failure;
        private boolean concluded;

        Item(Execution execution, LoadedTask loaded) {
            this.execution = execution;
            this.trace = loaded.trace();
            this.encoded = loaded.payload();
        }

        @Override
        public T payload() {
            return Objects.requireNonNull(payload);
        }

        @Override
        public Run run() {
            return execution.handle();
        }

        @Override
        public synchronized void fail(Throwable cause) {
            Objects.requireNonNull(cause, "cause");
            requireNotConcluded();
            failure = failure == null ? cause : failure;
        }

        @Override
        public boolean process(Handler<? super T> work) {
            Objects.requireNonNull(work, "work");
            requireNotConcluded();
            try {
                run().throwIfStopping();
                binding.withInterceptors().apply(work).handle(payload(), run());
                // An interceptor may have caught the error of a wait.
                execution.handle().throwIfWaiting();
                return true;
            } catch (Exception | WaitError e) {
                fail(e);
            }
            return false;
        }

        private synchronized void requireNotConcluded() {
            if (concluded) {
                throw new IllegalStateException(
                        "The call for task %s has returned, so its outcome is decided. Wait for all work before the handler returns."
                                .formatted(execution.taskId()));
            }
        }

        boolean isRunning() {
            return execution.hasStarted() && !execution.hasReturned();
        }

        void beginSpan() {
            span = monitor.running(execution.handle(), trace);
        }

        /** Ends the run, and returns false, if its payload does not decode. */
        boolean decode(Duration recordWithin) {
            byte[] bytes = Objects.requireNonNull(encoded);
            encoded = null;
            try {
                payload = HandlerCall.decode(codec, bytes, binding.kind());
                return true;
            } catch (Throwable thrown) {
                beginSpan();
                end(() -> HandlerResult.ofDecoder(thrown), thrown, recordWithin);
                return false;
            }
        }

        boolean endIfStopping(Duration recordWithin) {
            boolean stopping = execution.isStopping();
            if (stopping) {
                end(() -> HANDED_BACK, null, recordWithin);
            }
            return stopping;
        }

        void conclude(HandlerResult share, @Nullable Throwable thrownByCall, Duration recordWithin) {
            Throwable own = takeFailure();
            end(
                    () -> own == null ? share : HandlerResult.ofHandler(own),
                    own == null ? thrownByCall : own,
                    recordWithin);
        }

        private synchronized @Nullable Throwable takeFailure() {
            concluded = true;
            return failure;
        }

        private void end(Supplier<HandlerResult> work, @Nullable Throwable error, Duration recordWithin) {
            execution.finish(
                    () -> {
                        RunOutcome outcome = RunOutcome.INTERRUPTED;
                        try {
                            HandlerResult result = execution.handle().conclude(work.get());
                            outcome = result.outcome();
                            return result;
                        } finally {
                            execution.handle().close();
                            span.end(
                                    execution.word(execution.handle().outcome(outcome)),
                                    outcome.isPause() ? null : error);
                        }
                    },
                    recordWithin);
        }
    }
}
