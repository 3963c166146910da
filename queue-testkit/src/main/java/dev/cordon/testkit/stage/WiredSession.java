package dev.cordon.testkit.stage;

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

/** A session whose every call passes through a wire. */
record WiredSession(
        WorkerSession inner,
        HeartbeatStore heartbeats,
        WorkerStore workers,
        ClaimStore claims,
        RunStore runs,
        PollStore polls,
        BatchStore batches,
        IsolationStore isolation,
        UpkeepStore upkeep,
        HandlerStore handlers)
        implements WorkerSession {

    static WiredSession of(WorkerSession session, Wire wire) {
        return new WiredSession(
                session,
                wired(HeartbeatStore.class, session.heartbeats(), wire),
                wired(WorkerStore.class, session.workers(), wire),
                wired(ClaimStore.class, session.claims(), wire),
                wired(RunStore.class, session.runs(), wire),
                wired(PollStore.class, session.polls(), wire),
                wired(BatchStore.class, session.batches(), wire),
                wired(IsolationStore.class, session.isolation(), wire),
                wired(UpkeepStore.class, session.upkeep(), wire),
                wired(HandlerStore.class, session.handlers(), wire));
    }

    @Override
    public void close() {
        inner.close();
    }

    private static <T> T wired(Class<T> type, T role, Wire wire) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> wire.pass(new Wire.Call(role, method, arguments))));
    }
}
