package dev.cordon.spring.handler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.format.datetime.standard.DateTimeContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Clears the state that Spring binds to a thread for the length of a run, and then restores it. So no run sees another's
 * user, locale or request, and a test whose thread runs handlers keeps its own.
 */
final class ThreadContexts {
    private final List<Holder> holders = new ArrayList<>();

    interface Cleared extends AutoCloseable {
        /** Restores what the thread had before. */
        @Override
        void close();
    }

    private interface Holder {
        Cleared clear();
    }

    ThreadContexts(BeanFactory beans) {
        holders.add(() -> clear(LocaleContextHolder::getLocaleContext, LocaleContextHolder::setLocaleContext));
        holders.add(() -> clear(DateTimeContextHolder::getDateTimeContext, DateTimeContextHolder::setDateTimeContext));
        if (isPresent("org.springframework.web.context.request.RequestContextHolder")) {
            holders.add(Web.holder());
        }
        if (isPresent("org.springframework.security.core.context.SecurityContextHolder")) {
            holders.addAll(Security.holders(beans));
        }
    }

    Cleared clear() {
        List<Cleared> cleared = holders.stream().map(Holder::clear).toList();
        return () -> {
            // In reverse, since two holders may share their state.
            for (int i = cleared.size() - 1; i >= 0; i--) {
                cleared.get(i).close();
            }
        };
    }

    private static <T> Cleared clear(Supplier<@Nullable T> getter, Consumer<@Nullable T> setter) {
        T before = getter.get();
        setter.accept(null);
        return () -> setter.accept(before);
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, ThreadContexts.class.getClassLoader());
    }

    /** Loaded only if the application has Spring Web. */
    private static final class Web {
        static Holder holder() {
            return () -> ThreadContexts.clear(
                    RequestContextHolder::getRequestAttributes, RequestContextHolder::setRequestAttributes);
        }
    }

    /** Loaded only if the application has Spring Security. */
    private static final class Security {
        static List<Holder> holders(BeanFactory beans) {
            List<Holder> holders = new ArrayList<>();
            holders.add(() -> clear(SecurityContextHolder.getContextHolderStrategy()));
            beans.getBeanProvider(SecurityContextHolderStrategy.class)
                    .forEach(strategy -> holders.add(() -> clear(strategy)));
            return holders;
        }

        private static Cleared clear(SecurityContextHolderStrategy strategy) {
            // MODE_GLOBAL has one context for all threads. Its class is not public.
            if (strategy.getClass().getSimpleName().equals("GlobalSecurityContextHolderStrategy")) {
                return () -> {};
            }
            var before = strategy.getDeferredContext();
            strategy.clearContext();
            return () -> strategy.setDeferredContext(before);
        }
    }
}
