package dev.cordon.testkit.clock;

import dev.cordon.spi.BatchStore;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.WorkerStore;
import java.lang.reflect.Proxy;

/** Passes every call of a session through an interceptor. */
final class InterceptedSession {
    private InterceptedSession() {}

    static WorkerSession of(WorkerSession session, StoreInterceptor interceptor) {
        return new WorkerSession(
                intercepted(HeartbeatStore.class, session.heartbeats(), interceptor),
                intercepted(WorkerStore.class, session.workers(), interceptor),
                intercepted(ClaimStore.class, session.claims(), interceptor),
                intercepted(RunStore.class, session.runs(), interceptor),
                intercepted(PollStore.class, session.polls(), interceptor),
                intercepted(BatchStore.class, session.batches(), interceptor),
                intercepted(IsolationStore.class, session.isolation(), interceptor),
                intercepted(UpkeepStore.class, session.upkeep(), interceptor),
                intercepted(HandlerStore.class, session.handlers(), interceptor),
                session::close);
    }

    private static <T> T intercepted(Class<T> type, T role, StoreInterceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        interceptor.intercept(new StoreInterceptor.Call(role, method, arguments))));
    }
}
