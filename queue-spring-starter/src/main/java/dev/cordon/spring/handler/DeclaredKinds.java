package dev.cordon.spring.handler;

import dev.cordon.RawPayload;
import dev.cordon.ResultKind;
import dev.cordon.TaskKind;
import dev.cordon.TypeOf;
import dev.cordon.spring.config.SetupException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The kinds and handlers of the application's beans, by the name of the kind.
 *
 * @param kinds with their properties applied
 * @param undeclared the handlers for which no {@link TaskKind} was found
 */
record DeclaredKinds(Map<String, TaskKind<?>> kinds, Map<String, HandlerMethod> handlers, Set<String> undeclared) {
    static DeclaredKinds in(
            ConfigurableListableBeanFactory beans, HandlerScan scan, UnaryOperator<TaskKind<?>> override) {
        List<Declaration> ofBeans = Stream.of(TaskKind.class, ResultKind.class)
                .flatMap(type -> beans.getBeansOfType(type).values().stream())
                .flatMap(Declaration::of)
                .toList();
        Map<String, TaskKind<?>> kinds = new TreeMap<>();
        ofBeans.forEach(bean -> declare(kinds, bean.kind()));
        Map<String, HandlerMethod> handlers = new TreeMap<>();

        for (HandlerMethod handler : scan.findAll(beans)) {
            HandlerMethod other = handlers.put(handler.kind(), handler);
            if (other != null) {
                throw new SetupException(
                        "Kind \"%s\" has two handlers: %s in bean \"%s\", and %s in bean \"%s\"."
                                .formatted(handler.kind(), other, other.beanName(), handler, handler.beanName()),
                        "Remove one, or give it a kind of its own.");
            }
            List<Declaration> constants = constantsFor(handler);
            if (!kinds.containsKey(handler.kind())) {
                constants.forEach(constant -> declare(kinds, constant.kind()));
            }
            Stream.concat(ofBeans.stream(), constants.stream())
                    .filter(declared -> declared.isFor(handler))
                    .forEach(declared -> declared.checkResult(handler));
        }
        List.copyOf(kinds.values()).forEach(kind -> declareCleanUp(kinds, kind));
        Set<String> undeclared = new TreeSet<>();
        for (HandlerMethod handler : handlers.values()) {
            if (kinds.putIfAbsent(handler.kind(), TaskKind.of(handler.kind(), handler.payloadType())) == null) {
                undeclared.add(handler.kind());
            }
            checkPayload(handler, Objects.requireNonNull(kinds.get(handler.kind())));
        }
        kinds.replaceAll((name, kind) -> override.apply(kind));
        kinds.replaceAll((name, kind) -> withConfiguredCleanUp(kind, kinds));
        return new DeclaredKinds(kinds, handlers, undeclared);
    }

    private static void declare(Map<String, TaskKind<?>> kinds, TaskKind<?> kind) {
        TaskKind<?> other = kinds.put(kind.name(), kind);
        if (other != null && !other.equals(kind)) {
            throw new SetupException(
                    "Kind \"%s\" is declared twice, with different settings.".formatted(kind),
                    "Keep one TaskKind of that name.");
        }
    }

    /** Naming a clean-up kind declares it, unless a bean or a constant does. */
    private static void declareCleanUp(Map<String, TaskKind<?>> kinds, TaskKind<?> kind) {
        kind.cleanUp().ifPresent(cleanUp -> {
            if (kinds.putIfAbsent(cleanUp.name(), cleanUp) == null) {
                declareCleanUp(kinds, cleanUp);
            }
        });
    }

    @SuppressWarnings("unchecked") // The payload types are compared.
    private static <T> TaskKind<T> withConfiguredCleanUp(TaskKind<T> kind, Map<String, TaskKind<?>> kinds) {
        TaskKind<?> cleanUp =
                kind.cleanUp().map(named -> kinds.get(named.name())).orElse(null);
        if (cleanUp == null) {
            return kind;
        }
        if (!mayCarry(kind.payloadType(), cleanUp.payloadType())) {
            throw new SetupException(
                    "The payload of kind \"%s\" is a %s, but that of its clean-up kind \"%s\" is a %s."
                            .formatted(
                                    kind,
                                    kind.payloadType().getName(),
                                    cleanUp,
                                    cleanUp.payloadType().getName()),
                    "Give both the same type.");
        }
        return kind.cleanUpWith((TaskKind<? super T>) cleanUp);
    }

    private static List<Declaration> constantsFor(HandlerMethod handler) {
        List<Declaration> constants = new ArrayList<>();
        for (Class<?> owner : List.of(handler.beanType(), handler.payloadType())) {
            ReflectionUtils.doWithFields(
                    owner,
                    field -> {
                        ReflectionUtils.makeAccessible(field);
                        Declaration.of(field.get(null))
                                .filter(declared -> declared.isFor(handler))
                                .forEach(constants::add);
                    },
                    field -> (field.getType() == TaskKind.class || field.getType() == ResultKind.class)
                            && Modifier.isStatic(field.getModifiers()));
        }
        return constants;
    }

    private static void checkPayload(HandlerMethod handler, TaskKind<?> kind) {
        if (!ClassUtils.isAssignable(handler.payloadType(), kind.payloadType())) {
            throw new SetupException(
                    "%s takes a %s, but the payload of kind \"%s\" is a %s."
                            .formatted(
                                    handler,
                                    handler.payloadType().getName(),
                                    kind,
                                    kind.payloadType().getName()),
                    "Give both the same type.");
        }
    }

    static boolean mayCarry(Class<?> sent, Class<?> read) {
        return read.isAssignableFrom(sent) || sent.isAssignableFrom(read) || holdsAnyJson(sent) || holdsAnyJson(read);
    }

    /** Recognizes JSON trees by class name, since an application may have only one version of Jackson. */
    private static boolean holdsAnyJson(Class<?> type) {
        return type == RawPayload.class
                || Map.class.isAssignableFrom(type)
                || type.getName().contains(".jackson.databind.");
    }

    /** A {@link TaskKind}, or a {@link ResultKind} with its result type. */
    private record Declaration(TaskKind<?> kind, @Nullable TypeOf<?> resultType) {
        static Stream<Declaration> of(@Nullable Object value) {
            if (value instanceof ResultKind<?, ?> returning) {
                return Stream.of(new Declaration(returning.kind(), returning.resultType()));
            }
            return value instanceof TaskKind<?> plain ? Stream.of(new Declaration(plain, null)) : Stream.empty();
        }

        boolean isFor(HandlerMethod handler) {
            return kind.name().equals(handler.kind());
        }

        void checkResult(HandlerMethod handler) {
            if (resultType != null && !handler.resultType().equals(Optional.of(resultType))) {
                throw new SetupException(
                        "%s returns %s, but the result of kind \"%s\" is a %s."
                                .formatted(
                                        handler,
                                        handler.resultType()
                                                .map(TypeOf::toString)
                                                .orElse("nothing"),
                                        kind,
                                        resultType),
                        handler.bulk().isPresent()
                                ? "Declare it as a TaskKind, since a bulk handler has no results."
                                : "Give both the same type.");
            }
        }
    }
}
