package dev.cordon.worker.state;

import dev.cordon.Bulk;
import dev.cordon.BulkHandler;
import dev.cordon.Handler;
import dev.cordon.TaskKind;
import java.util.function.UnaryOperator;

/** Pairs a kind with its handler. */
public sealed interface HandlerBinding<T> {
    TaskKind<T> kind();

    /** A handler that takes one task in each call. It includes the worker's interceptors. */
    record OneByOne<T>(TaskKind<T> kind, Handler<? super T> handler) implements HandlerBinding<T> {}

    /**
     * A handler that takes several.
     *
     * @param withInterceptors puts the worker's interceptors around the work for one item
     */
    record InBulk<T>(
            TaskKind<T> kind, Bulk bulk, BulkHandler<T> handler, UnaryOperator<Handler<? super T>> withInterceptors)
            implements HandlerBinding<T> {}
}
