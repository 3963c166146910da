package dev.cordon.testkit.clock;

import dev.cordon.spi.HandlerStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Intercepts a worker's calls to its store, to delay, change or fail them. */
@FunctionalInterface
public interface StoreInterceptor {
    StoreInterceptor NONE = Call::proceed;

    /** Returns the result of the call, usually from {@link Call#proceed}. */
    @Nullable
    Object intercept(Call call);

    /** A call of a role's method. Its arguments can be replaced before it is made. */
    @SuppressWarnings("ArrayRecordComponent")
    record Call(Object role, Method method, Object[] arguments) {
        public @Nullable Object proceed() {
            try {
                return method.invoke(role, arguments);
            } catch (InvocationTargetException | IllegalAccessException e) {
                // A handler's calls can be refused for their arguments. Any other exception is a fault of the store.
                if (role instanceof HandlerStore && e.getCause() instanceof RuntimeException refusal) {
                    throw refusal;
                }
                throw new IllegalStateException("The store is broken", e);
            }
        }
    }
}
