package dev.cordon.spring.handler;

import dev.cordon.Handler;
import dev.cordon.Run;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.transaction.QueueTransactions;
import dev.cordon.util.Require;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A {@code @TaskHandler} method whose signature has been checked. */
public final class HandlerMethod {
    /** The type arguments that JSON is decoded to correctly even when they are erased. */
    private static final Set<Class<?>> UNTYPED = Set.of(Object.class, String.class, Boolean.class);

    private final String beanName;
    private final Class<?> beanType;
    private final Method method;
    private final String kind;
    private final Class<?> payloadType;

    HandlerMethod(String beanName, Class<?> beanType, Method method, String kind) {
        this.beanName = beanName;
        this.beanType = beanType;
        this.method = method;
        this.kind = SetupException.checking(toString(), () -> Require.name("Kind", kind));
        checkModifiers();
        this.payloadType = findPayloadType();
    }

    public String kind() {
        return kind;
    }

    String beanName() {
        return beanName;
    }

    Class<?> beanType() {
        return beanType;
    }

    /** {@code Object} if it takes no payload. */
    Class<?> payloadType() {
        return payloadType;
    }

    public Method method() {
        return method;
    }

    boolean takesTransaction() {
        return List.of(method.getParameterTypes()).contains(Run.InTransaction.class);
    }

    /** Whether a call that a proxy has intercepted is a call of this handler. */
    boolean isInvokedAs(Method invoked, @Nullable Class<?> targetClass) {
        return invoked.getName().equals(method.getName())
                && (targetClass == null || beanType.isAssignableFrom(targetClass))
                && AopUtils.getMostSpecificMethod(invoked, beanType).equals(method);
    }

    /** Creates the bean, if it is lazy, so that a failure to create it stops start-up. */
    public Handler<Object> bind(BeanFactory beans, QueueTransactions transactions) {
        Object bean = beans.getBean(beanName);
        Method invocable = invocableOn(bean);
        ThreadContexts contexts = new ThreadContexts(beans);
        return (payload, run) -> {
            try (var unused = contexts.clear();
                    var guard = HandlerTransactions.guard(this, run)) {
                invoke(invocable, bean, arguments(payload, run, guard.observe(transactions.of(run))));
            }
        };
    }

    private Object[] arguments(Object payload, Run run, Run.InTransaction transaction) {
        return Arrays.stream(method.getParameterTypes())
                .map(type -> type == Run.class ? run : type == Run.InTransaction.class ? transaction : payload)
                .toArray();
    }

    private static void invoke(Method invocable, Object bean, Object[] arguments) throws Exception {
        try {
            invocable.invoke(bean, arguments);
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
        }
    }

    private Method invocableOn(Object bean) {
        if (AopUtils.isCglibProxy(bean) && Modifier.isFinal(method.getModifiers())) {
            throw refusal("is final, so its bean's proxy cannot pass calls on.", "Remove final.");
        }
        try {
            Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
            ReflectionUtils.makeAccessible(invocable);
            return invocable;
        } catch (IllegalStateException e) {
            throw new SetupException(
                    this + " is in no interface of its bean's proxy.",
                    "Declare it in one, or set spring.aop.proxy-target-class=true.",
                    e);
        }
    }

    private void checkModifiers() {
        if (Modifier.isPrivate(method.getModifiers()) || Modifier.isStatic(method.getModifiers())) {
            throw refusal(
                    "is private or static, so no proxy can intercept it.",
                    "Make it an instance method that is not private.");
        }
        if (method.getReturnType() != void.class) {
            throw refusal(
                    "returns %s, but a task succeeds as soon as its handler returns."
                            .formatted(method.getReturnType().getSimpleName()),
                    "Make it void, and finish the work before returning.");
        }
        if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanType, Async.class)) {
            throw refusal("is @Async, so its tasks would succeed before the work is done.", "Remove @Async.");
        }
    }

    private Class<?> findPayloadType() {
        List<ResolvableType> payloads = IntStream.range(0, method.getParameterCount())
                .filter(i -> !List.of(Run.class, Run.InTransaction.class).contains(method.getParameterTypes()[i]))
                .mapToObj(i -> ResolvableType.forMethodParameter(method, i, beanType))
                .toList();
        if (payloads.isEmpty()) {
            return Object.class;
        }
        if (payloads.size() > 1) {
            throw refusal(
                    "takes %s payloads.".formatted(payloads.size()),
                    "Put them in one record. Beside it a handler may take a Run and a Run.InTransaction.");
        }
        ResolvableType payload = payloads.get(0);
        if (payload.resolve() == null || losesTypes(payload)) {
            throw refusal(
                    "takes a %s, whose type arguments a kind cannot carry.".formatted(payload),
                    "Take a record that has a field of that type.");
        }
        return ClassUtils.resolvePrimitiveIfNecessary(payload.toClass());
    }

    private static boolean losesTypes(ResolvableType type) {
        return type.isArray()
                ? losesTypes(type.getComponentType())
                : !Arrays.stream(type.getGenerics()).allMatch(argument -> UNTYPED.contains(argument.toClass()));
    }

    private SetupException refusal(String problem, String action) {
        return new SetupException(this + " " + problem, action);
    }

    @Override
    public String toString() {
        return "@TaskHandler %s.%s".formatted(beanType.getSimpleName(), method.getName());
    }
}
