package dev.cordon.testkit.stage;

import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Isolation;
import dev.cordon.spi.Presence;
import dev.cordon.spi.Roster;
import dev.cordon.spi.RunWrites;
import dev.cordon.spi.Upkeep;
import dev.cordon.spi.WorkerSession;
import java.lang.reflect.Proxy;

/** A session whose every call passes through a wire. */
record WiredSession(
        WorkerSession inner,
        Presence presence,
        Roster roster,
        Dispatch dispatch,
        Isolation isolation,
        Upkeep upkeep,
        RunWrites runWrites)
        implements WorkerSession {

    static WiredSession of(WorkerSession session, Wire wire) {
        return new WiredSession(
                session,
                wired(Presence.class, session.presence(), wire),
                wired(Roster.class, session.roster(), wire),
                wired(Dispatch.class, session.dispatch(), wire),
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
