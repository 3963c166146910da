package dev.cordon.spring.handler;

import dev.cordon.spring.transaction.OpenTransaction;
import java.util.Collection;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttributeSource;

/**
 * Connects {@link OpenTransaction} and {@link HandlerTransactions} to the application's transaction managers and
 * interceptors. It is not a bean post-processor, since Spring can create those beans before it has all post-processors.
 */
public record TransactionHooks(ListableBeanFactory beans) implements SmartInitializingSingleton {
    @Override
    public void afterSingletonsInstantiated() {
        singletons(PlatformTransactionManager.class).forEach(TransactionHooks::listenTo);
        singletons(TransactionAspectSupport.class).forEach(TransactionHooks::addHandlerRules);
    }

    private static void listenTo(PlatformTransactionManager manager) {
        // Contexts that share a parent share its managers.
        if (manager instanceof ConfigurableTransactionManager configurable
                && configurable.getTransactionExecutionListeners().stream()
                        .noneMatch(OpenTransaction.Listener.class::isInstance)) {
            configurable.addListener(new OpenTransaction.Listener(manager));
            configurable.addListener(new HandlerTransactions.Listener());
        }
    }

    private static void addHandlerRules(TransactionAspectSupport interceptor) {
        TransactionAttributeSource source = interceptor.getTransactionAttributeSource();
        if (source != null && !(source instanceof HandlerTransactions.AttributeSource)) {
            interceptor.setTransactionAttributeSource(new HandlerTransactions.AttributeSource(source));
        }
    }

    private <T> Collection<T> singletons(Class<T> type) {
        return BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, type, false, false)
                .values();
    }
}
