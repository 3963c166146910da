package dev.cordon.spring.handler;

import dev.cordon.Bulk;
import dev.cordon.BulkItem;
import dev.cordon.Run;
import dev.cordon.TypeOf;
import dev.cordon.spring.config.SetupException;
import dev.cordon.util.Require;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A {@code @TaskHandler} or {@code @BulkTaskHandler} method whose signature has been checked. */
public final class HandlerMethod {
    /** The type arguments that JSON is decoded to correctly even when they are erased. */
    private static final Set<Class<?>> UNTYPED = Set.of(Object.class, String.class, Boolean.class);

    /** Values whose work is not done when they are returned. Spring's registry knows the other reactive types. */
    private static final List<Class<?>> UNFINISHED = List.of(
            Future.class,
            CompletionStage.class,
            Flow.Publisher.class,
            BaseStream.class,
            Iterator.class,
            InputStream.class,
            Reader.class);

    private final String beanName;
    private final Class<?> beanType;
    private final Method method;
    private final String kind;
    private final Class<?> payloadType;
    private final Optional<Bulk> bulk;
    private final Optional<TypeOf<?>> resultType;

    HandlerMethod(String beanName, Class<?> beanType, Method method, String kind, Optional<Bulk> bulk) {
        this.bulk = bulk;
        this.beanName = beanName;
        this.beanType = beanType;
        this.method = method;
        this.kind = SetupException.checking(toString(), () -> Require.name("Kind", kind));
        checkModifiers();
        this.payloadType = bulk.isPresent() ? findItemType() : findPayloadType();
        this.resultType = findResultType();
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

    /** As annotated, without properties. */
    Optional<Bulk> bulk() {
        return bulk;
    }

    Optional<TypeOf<?>> resultType() {
        return resultType;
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

    /** A call of the method through its bean's proxy. */
    interface Call {
        @Nullable
        Object with(Object... arguments) throws Exception;
    }

    /** Creates the bean, if it is lazy, so that a failure to create it stops start-up. */
    Call bind(BeanFactory beans) {
        Object bean = beans.getBean(beanName);
        Method invocable = invocableOn(bean);
        return arguments -> {
            try {
                return invocable.invoke(bean, arguments);
            } catch (InvocationTargetException e) {
                ReflectionUtils.rethrowException(e.getTargetException());
                throw e;
            }
        };
    }

    Object[] arguments(Object payload, Run run, Run.InTransaction transaction) {
        return Arrays.stream(method.getParameterTypes())
                .map(type -> type == Run.class ? run : type == Run.InTransaction.class ? transaction : payload)
                .toArray();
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
        if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanType, Async.class)) {
            throw refusal("is @Async, so its tasks would succeed before the work is done.", "Remove @Async.");
        }
    }

    private Optional<TypeOf<?>> findResultType() {
        Class<?> returned = ClassUtils.resolvePrimitiveIfNecessary(
                ResolvableType.forMethodReturnType(method, beanType).toClass());
        if (returned == void.class || returned == Void.class) {
            return Optional.empty();
        }
        if (bulk.isPresent()) {
            throw refusal("returns a value, but a bulk handler has no results.", "Make it void.");
        }
        if (UNFINISHED.stream().anyMatch(type -> type.isAssignableFrom(returned))
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(returned) != null) {
            throw refusal(
                    "returns %s, but a task succeeds as soon as its handler returns."
                            .formatted(returned.getSimpleName()),
                    "Make it void or return the value itself, and finish the work before returning.");
        }
        Type type = method.getReturnType().isPrimitive()
                ? returned
                : GenericTypeResolver.resolveType(method.getGenericReturnType(), beanType);
        return Optional.of(SetupException.<TypeOf<?>>checking(toString(), () -> TypeOf.reflected(type)));
    }

    private Class<?> findItemType() {
        ResolvableType list = method.getParameterCount() == 1
                ? ResolvableType.forMethodParameter(method, 0, beanType)
                : ResolvableType.NONE;
        if (list.toClass() != List.class || list.getGeneric(0).toClass() != BulkItem.class) {
            throw refusal("must take one parameter, a List<BulkItem<T>>.", "Each item has its payload and its Run.");
        }
        return payloadClass(list.getGeneric(0, 0));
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
        if (payload.toClass() == List.class && payload.getGeneric(0).toClass() == BulkItem.class) {
            throw refusal("takes the items of a bulk call.", "Annotate it with @BulkTaskHandler instead.");
        }
        return payloadClass(payload);
    }

    private Class<?> payloadClass(ResolvableType payload) {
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
        return "%s %s.%s"
                .formatted(
                        bulk.isPresent() ? "@BulkTaskHandler" : "@TaskHandler",
                        beanType.getSimpleName(),
                        method.getName());
    }
}
