package dev.cordon.testkit.stage;

import dev.cordon.spi.BatchBook;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.Isolation;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.Presence;
import dev.cordon.spi.Roster;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.RunWrites;
import dev.cordon.spi.Upkeep;
import dev.cordon.spi.WorkerSession;
import java.lang.reflect.Proxy;

/** A session whose every call passes through a wire. */
record WiredSession(
        WorkerSession inner,
        Presence presence,
        Roster roster,
        ClaimStore claims,
        RunStore runs,
        PollStore polls,
        BatchBook batches,
        Isolation isolation,
        Upkeep upkeep,
        RunWrites runWrites)
        implements WorkerSession {

    static WiredSession of(WorkerSession session, Wire wire) {
        return new WiredSession(
                session,
                wired(Presence.class, session.presence(), wire),
                wired(Roster.class, session.roster(), wire),
                wired(ClaimStore.class, session.claims(), wire),
                wired(RunStore.class, session.runs(), wire),
                wired(PollStore.class, session.polls(), wire),
                wired(BatchBook.class, session.batches(), wire),
                wired(Isolation.class, session.isolation(), wire),
                wired(Upkeep.class, session.upkeep(), wire),
                wired(RunWrites.class, session.runWrites(), wire));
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
