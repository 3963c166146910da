package dev.cordon.spring.handler;

import dev.cordon.spring.config.SetupException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Refuses a bean that is created after start-up with a handler that {@link HandlerScan} could not see. */
public final class LateHandlerCheck implements BeanPostProcessor, SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final HandlerScan scan;
    private final Set<Class<?>> checked = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Set<String> handledKinds;

    public LateHandlerCheck(ConfigurableListableBeanFactory beans, HandlerScan scan) {
        this.beans = beans;
        this.scan = scan;
    }

    @Override
    public void afterSingletonsInstantiated() {
        handledKinds = beans.getBean(ConfiguredKinds.class).handlers().stream()
                .map(HandlerMethod::kind)
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Set<String> handled = handledKinds;
        if (handled == null || !beans.containsBeanDefinition(name)) {
            return bean;
        }
        Class<?> type = HandlerScan.classOf(bean);
        if (checked.contains(type)) {
            return bean;
        }
        for (HandlerMethod handler : scan.findIn(name, type)) {
            if (!handled.contains(handler.kind())) {
                throw new SetupException(
                        "%s would never run, since start-up could not tell the class of bean \"%s\"."
                                .formatted(handler, name),
                        "Define that bean before start-up, with the type %s.".formatted(type.getName()));
            }
        }
        checked.add(type);
        return bean;
    }
}
