package dev.cordon.spring.handler;

import dev.cordon.spring.config.SetupException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.util.ClassUtils;

/** Finds the {@code @TaskHandler} methods of the application's beans. */
public record HandlerScan(HandlerAnnotations annotations) {

    /** Includes the beans of a parent context, unless that runs its own handlers. */
    List<HandlerMethod> findAll(ConfigurableListableBeanFactory beans) {
        List<HandlerMethod> found = findLocal(beans);
        if (beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent
                && parent.getBeanNamesForType(ConfiguredKinds.class, false, false).length == 0) {
            findAll(parent).stream()
                    .filter(handler -> !beans.containsLocalBean(handler.beanName()))
                    .forEach(found::add);
        }
        return found;
    }

    List<HandlerMethod> findIn(String beanName, Class<?> type) {
        return annotatedIn(type).stream()
                .map(method -> new HandlerMethod(
                        beanName, type, method, annotations.kindOf(type, method), annotations.bulkOf(type, method)))
                .toList();
    }

    /** The class that the application wrote, behind any proxies. */
    static Class<?> classOf(Object bean) {
        return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
    }

    /** Inspects the beans' types, so that lazy beans are found too, and only those that may have handlers are created. */
    private List<HandlerMethod> findLocal(ConfigurableListableBeanFactory beans) {
        List<String> names = Stream.concat(
                        Stream.of(beans.getBeanNamesForType(Object.class)),
                        Stream.of(beans.getBeanNamesForType(FactoryBean.class)))
                .filter(name -> !ScopedProxyUtils.isScopedTarget(name))
                .distinct()
                .toList();
        List<HandlerMethod> found = new ArrayList<>();
        for (String name : names) {
            Class<?> type = knownTypeOf(name, beans);
            if (type != null) {
                found.addAll(findIn(name, type));
            }
        }
        HandlerClasses others = new HandlerClasses(beans, annotations, List.copyOf(found));
        for (String name : names) {
            String target = targetOf(name, beans);
            if (mayBeOfSubclass(target, beans) && others.includeSubclassOf(beans.getType(target))) {
                found.removeIf(handler -> handler.beanName().equals(name));
                found.addAll(findIn(name, classOf(beans.getBean(target))));
            }
        }
        return found;
    }

    private static @Nullable Class<?> knownTypeOf(String name, ConfigurableListableBeanFactory beans) {
        String target = targetOf(name, beans);
        Object singleton = beans.containsSingleton(target) ? beans.getSingleton(target) : null;
        if (singleton != null && AopUtils.isAopProxy(singleton) && !(singleton instanceof FactoryBean)) {
            return classOf(singleton);
        }
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, target);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private static String targetOf(String name, ConfigurableListableBeanFactory beans) {
        String target = ScopedProxyUtils.getTargetBeanName(name);
        return beans.containsBean(target) ? target : name;
    }

    /** Whether only its declared type is known: it comes from a factory, and is lazy, scoped or a prototype. */
    private static boolean mayBeOfSubclass(String name, ConfigurableListableBeanFactory beans) {
        if (!beans.containsBeanDefinition(name)) {
            return false;
        }
        return beans.isFactoryBean(name)
                || (!beans.containsSingleton(name)
                        && beans.getMergedBeanDefinition(name).getFactoryMethodName() != null);
    }

    private Set<Method> annotatedIn(Class<?> type) {
        try {
            return MethodIntrospector.selectMethods(type, annotations::isAnnotated);
        } catch (IllegalStateException e) {
            // A library's bean may have methods that name classes which this application lacks.
            if (!(e.getCause() instanceof LinkageError missing)) {
                throw e;
            }
            if (HandlerClasses.hasHandlers(type, annotations)) {
                throw new SetupException(
                        "The handlers of %s cannot be read, since one of its methods needs a missing class: %s."
                                .formatted(type.getName(), missing.getMessage()),
                        "Add that class to the class path, or move the handlers to another bean.",
                        e);
            }
            return Set.of();
        }
    }
}
