package dev.cordon.testkit.simulation;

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
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.testkit.clock.StoreInterceptor;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The calls to the store that the simulation looks for. Each names its method in code, so one that is gone does not compile. */
enum StoreCall {
    CLAIM(
            session -> session.claims().claim(0, null),
            session -> session.isolation().claim(0, null, null)),
    PREVIEW(session -> session.isolation().preview(0, null, null)),
    END_BATCHES(session -> session.batches().endFinished()),
    LOAD(session -> session.claims().load(null)),
    SUCCEED(session -> session.runs().succeed(0, null)),
    FINISH(session -> session.runs().finish(0, null, null)),
    SET_STUCK(session -> session.runs().setStuck(0, null)),
    UPDATE_KIND(session -> session.runs().updateKind(null, null)),
    HEARTBEAT(session -> session.heartbeats().send(0, null)),
    POLL(session -> session.polls().poll(0, null, null, false)),
    RECOVER(session -> session.workers().recover(0, null)),
    RESERVE(session -> session.isolation().reserve(0, null, null, null)),
    JOIN(session -> session.workers().join(null)),
    LEAVE(session -> session.workers().leave(0, null)),
    FIRE(session -> session.upkeep().fire(null, null)),
    PROMOTE(session -> session.upkeep().promote()),
    RECORD_SURVIVAL(session -> session.isolation().recordSurvival(null, null, null, null)),
    READ_STEPS(session -> session.handlers().readSteps(0, null)),
    SAVE_STEP(session -> session.handlers().saveStep(0, null, null, null)),
    AWAIT(session -> session.handlers().await(0, null, null)),
    START_CHILDREN(session -> session.handlers().startChildren(0, null, null, 0, null)),
    READ_CHILDREN(session -> session.handlers().children(0, null)),
    ADD_EVENT(session -> session.runs().update(0, null)) {
        @Override
        boolean matches(StoreInterceptor.Call call) {
            return super.matches(call) && updates(call).anyMatch(update -> update.event() != null);
        }
    },
    END_ISOLATION(session -> session.runs().update(0, null)) {
        @Override
        boolean matches(StoreInterceptor.Call call) {
            return super.matches(call) && updates(call).anyMatch(RunUpdate::endsIsolation);
        }
    };

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<Method> methods;

    StoreCall(Example... examples) {
        methods = Stream.of(examples).map(StoreCall::methodOf).toList();
    }

    /** Makes one call, with any arguments. */
    private interface Example {
        void call(WorkerSession session);
    }

    boolean matches(StoreInterceptor.Call call) {
        return methods.contains(call.method());
    }

    private static Stream<RunUpdate> updates(StoreInterceptor.Call call) {
        return ((Map<?, ?>) call.arguments()[1]).values().stream().map(RunUpdate.class::cast);
    }

    private static Method methodOf(Example example) {
        List<Method> called = new ArrayList<>();
        InvocationHandler recorder = (self, method, arguments) -> {
            called.add(method);
            Class<?> result = method.getReturnType();
            return result == void.class ? null : Array.get(Array.newInstance(result, 1), 0);
        };
        example.call(new WorkerSession(
                proxy(HeartbeatStore.class, recorder),
                proxy(WorkerStore.class, recorder),
                proxy(ClaimStore.class, recorder),
                proxy(RunStore.class, recorder),
                proxy(PollStore.class, recorder),
                proxy(BatchStore.class, recorder),
                proxy(IsolationStore.class, recorder),
                proxy(UpkeepStore.class, recorder),
                proxy(HandlerStore.class, recorder),
                () -> {}));
        return called.get(0);
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
