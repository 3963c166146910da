package dev.cordon.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/** Finds the {@link TaskHandler} methods of the application's beans. */
final class HandlerScan {
    private HandlerScan() {}

    /** Goes by the beans' types, so that lazy beans are found too, and only those with handlers need be made. */
    static List<HandlerMethod> findAll(ConfigurableListableBeanFactory beans) {
        List<HandlerMethod> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : typeOf(name, beans);
            if (type != null && !type.getName().startsWith("org.springframework.")) {
                annotatedIn(type).forEach(method -> found.add(of(name, type, method)));
            }
        }
        return found;
    }

    private static Set<Method> annotatedIn(Class<?> type) {
        try {
            return MethodIntrospector.selectMethods(type, HandlerScan::isAnnotated);
        } catch (IllegalStateException e) {
            // A library's bean may have methods that name classes which this application lacks.
            if (e.getCause() instanceof LinkageError) {
                return Set.of();
            }
            throw e;
        }
    }

    private static @Nullable Class<?> typeOf(String name, ConfigurableListableBeanFactory beans) {
        String target = ScopedProxyUtils.getTargetBeanName(name);
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, beans.containsBean(target) ? target : name);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private static boolean isAnnotated(Method method) {
        return AnnotatedElementUtils.hasAnnotation(method, TaskHandler.class)
                || !HandlerMethod.schedulesOf(method).isEmpty();
    }

    private static HandlerMethod of(String beanName, Class<?> beanType, Method method) {
        TaskHandler handler = AnnotatedElementUtils.findMergedAnnotation(method, TaskHandler.class);
        if (handler == null) {
            throw new SetupException(
                    "@Recurring %s.%s has no kind.".formatted(beanType.getSimpleName(), method.getName()),
                    "Add @TaskHandler(\"name\") to it.");
        }
        return new HandlerMethod(beanName, beanType, method, handler.value());
    }
}
