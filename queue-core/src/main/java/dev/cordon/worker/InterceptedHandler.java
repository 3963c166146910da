package dev.cordon.worker;

import dev.cordon.Handler;
import dev.cordon.Run;
import dev.cordon.RunInterceptor;
import java.util.List;

/** Calls a handler inside interceptors, of which the first is the outermost. */
record InterceptedHandler<T>(List<RunInterceptor> interceptors, Handler<? super T> handler) implements Handler<T> {
    static <T> Handler<? super T> of(List<RunInterceptor> interceptors, Handler<? super T> handler) {
        return interceptors.isEmpty() ? handler : new InterceptedHandler<T>(interceptors, handler);
    }

    @Override
    public void handle(T payload, Run run) throws Exception {
        Chain chain = new Chain(payload, run);
        chain.enter(0);
        if (chain.entered < interceptors.size()) {
            throw new IllegalStateException(
                    "Interceptor %s of %s did not call proceed(), so the handler was not called. To refuse a run, throw an exception that no other interceptor catches."
                            .formatted(chain.entered + 1, interceptors.size()));
        }
    }

    /** The way of one run through the interceptors. */
    private final class Chain {
        private final Thread thread = Thread.currentThread();
        private final T payload;
        private final Run run;

        /** The index of the innermost interceptor that was called. That of the handler is one more than the last. */
        private int entered;

        private boolean unwinding;

        Chain(T payload, Run run) {
            this.payload = payload;
            this.run = run;
        }

        void enter(int index) throws Exception {
            entered = index;
            try {
                if (index == interceptors.size()) {
                    handler.handle(payload, run);
                } else {
                    interceptors.get(index).intercept(payload, run, () -> proceedFrom(index));
                }
            } finally {
                unwinding = true;
            }
        }

        private void proceedFrom(int index) throws Exception {
            if (!thread.equals(Thread.currentThread()) || unwinding || entered != index) {
                throw new IllegalStateException(
                        "An interceptor must call proceed() at most once, on its own thread, before it returns.");
            }
            enter(index + 1);
        }
    }
}
