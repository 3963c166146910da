package dev.cordon.spring.handler;

import dev.cordon.Bulk;
import dev.cordon.BulkItem;
import dev.cordon.Handler;
import dev.cordon.Run;
import dev.cordon.RunInterceptor;
import dev.cordon.TaskKind;
import dev.cordon.TypeOf;
import dev.cordon.WorkerBuilder;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.transaction.QueueTransactions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Gives a worker the application's handler methods and {@link RunInterceptor} beans. */
public final class HandlerBinder {
    /** Whether the thread had a transaction before the interceptors of its current run. */
    private static final ThreadLocal<Boolean> BEGAN_IN_TRANSACTION = ThreadLocal.withInitial(() -> false);

    private final BeanFactory beans;
    private final ConfiguredKinds kinds;
    private final QueueTransactions transactions;
    private final ThreadContexts contexts;

    public HandlerBinder(BeanFactory beans, ConfiguredKinds kinds, QueueTransactions transactions) {
        this.beans = beans;
        this.kinds = kinds;
        this.transactions = transactions;
        this.contexts = new ThreadContexts(beans);
    }

    public void addTo(WorkerBuilder worker) {
        worker.intercept((payload, run, next) -> inEmptyContexts(next));
        beans.getBeanProvider(RunInterceptor.class).orderedStream().forEach(worker::intercept);
        for (HandlerMethod handler : kinds.handlers()) {
            HandlerMethod.Call call = handler.bind(beans);
            SetupException.checking(handler.toString(), () -> add(worker, kinds.of(handler), handler, call));
        }
    }

    /** It surrounds the application's interceptors, so that the handler sees what they set. */
    private void inEmptyContexts(RunInterceptor.Next next) throws Exception {
        boolean enclosing = BEGAN_IN_TRANSACTION.get();
        BEGAN_IN_TRANSACTION.set(QueueTransactions.isOpen());
        try (var unused = contexts.clear()) {
            next.proceed();
        } finally {
            if (enclosing) {
                BEGAN_IN_TRANSACTION.set(true);
            } else {
                BEGAN_IN_TRANSACTION.remove();
            }
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The type is the method's own, and the worker refuses a null result.
    private <T> WorkerBuilder add(
            WorkerBuilder worker, TaskKind<T> kind, HandlerMethod handler, HandlerMethod.Call call) {
        Optional<Bulk> bulk = kinds.bulkOf(handler);
        if (bulk.isPresent()) {
            return worker.handleBulk(kind, bulk.get(), items -> handleBulk(handler, call, items));
        }
        Optional<TypeOf<?>> result = handler.resultType();
        if (result.isPresent()) {
            return worker.handle(
                    kind.returning((TypeOf<Object>) result.get()),
                    (payload, run) -> handle(handler, call, payload, run));
        }
        return worker.handle(kind, (payload, run) -> handle(handler, call, payload, run));
    }

    private @Nullable Object handle(HandlerMethod handler, HandlerMethod.Call call, Object payload, Run run)
            throws Exception {
        try (var guard = HandlerTransactions.guard(handler, List.of(run), BEGAN_IN_TRANSACTION.get())) {
            return call.with(
                    handler.arguments(payload, new SpringRun(run, kinds, guard), guard.observe(transactions.of(run))));
        }
    }

    /** No interceptor surrounds a bulk call, so it clears the contexts itself. */
    private <T> void handleBulk(HandlerMethod handler, HandlerMethod.Call call, List<BulkItem<T>> items)
            throws Exception {
        List<Run> runs = items.stream().map(BulkItem::run).toList();
        try (var unused = contexts.clear();
                var guard = HandlerTransactions.guard(handler, runs, QueueTransactions.isOpen())) {
            call.with(items.stream()
                    .map(item -> new SpringItem<>(item, new SpringRun(item.run(), kinds, guard)))
                    .toList());
        }
    }

    private record SpringItem<T>(BulkItem<T> item, Run run) implements BulkItem<T> {
        @Override
        public T payload() {
            return item.payload();
        }

        @Override
        public void fail(Throwable cause) {
            item.fail(cause);
        }

        @Override
        public boolean process(Handler<? super T> work) {
            Objects.requireNonNull(work, "work");
            return item.process((payload, unused) -> work.handle(payload, run));
        }
    }
}
