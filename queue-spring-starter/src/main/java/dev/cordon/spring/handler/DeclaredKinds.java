package dev.cordon.spring.handler;

import dev.cordon.TaskKind;
import dev.cordon.spring.config.SetupException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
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
        Map<String, TaskKind<?>> kinds = new TreeMap<>();
        beans.getBeansOfType(TaskKind.class).values().forEach(kind -> declare(kinds, kind));
        Map<String, HandlerMethod> handlers = new TreeMap<>();
        Set<String> undeclared = new TreeSet<>();
        for (HandlerMethod handler : scan.findAll(beans)) {
            HandlerMethod other = handlers.put(handler.kind(), handler);
            if (other != null) {
                throw new SetupException(
                        "Kind \"%s\" has two handlers: %s in bean \"%s\", and %s in bean \"%s\"."
                                .formatted(handler.kind(), other, other.beanName(), handler, handler.beanName()),
                        "Remove one, or give it a kind of its own.");
            }
            if (!kinds.containsKey(handler.kind())) {
                constantsFor(handler).forEach(kind -> declare(kinds, kind));
            }
            if (kinds.putIfAbsent(handler.kind(), TaskKind.of(handler.kind(), handler.payloadType())) == null) {
                undeclared.add(handler.kind());
            }
            checkPayload(handler, Objects.requireNonNull(kinds.get(handler.kind())));
        }
        kinds.replaceAll((name, kind) -> override.apply(kind));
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

    private static List<TaskKind<?>> constantsFor(HandlerMethod handler) {
        List<TaskKind<?>> constants = new ArrayList<>();
        for (Class<?> owner : List.of(handler.beanType(), handler.payloadType())) {
            ReflectionUtils.doWithFields(
                    owner,
                    field -> {
                        ReflectionUtils.makeAccessible(field);
                        if (field.get(null) instanceof TaskKind<?> kind
                                && kind.name().equals(handler.kind())) {
                            constants.add(kind);
                        }
                    },
                    field -> field.getType() == TaskKind.class && Modifier.isStatic(field.getModifiers()));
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
}
