package dev.cordon.spring;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The kinds that the application declares or handles, and the properties that override any kind. */
final class Kinds implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(Kinds.class);

    private final ConfigurableListableBeanFactory beans;
    private final Map<String, KindProperties> properties;

    /** Null while the beans are being made, since those that declare kinds may themselves need the queue. */
    private volatile @Nullable Found found;

    /**
     * All by the name of the kind.
     *
     * @param kinds with their properties applied
     * @param undeclared the handlers for which no {@link TaskKind} was found
     */
    private record Found(Map<String, TaskKind<?>> kinds, Map<String, HandlerMethod> handlers, Set<String> undeclared) {}

    Kinds(ConfigurableListableBeanFactory beans, Map<String, KindProperties> properties) {
        this.beans = beans;
        this.properties = properties;
    }

    @Override
    public void afterSingletonsInstantiated() {
        found();
    }

    Collection<HandlerMethod> handlers() {
        return found().handlers().values();
    }

    TaskKind<?> of(HandlerMethod handler) {
        return named(handler.kind()).orElseThrow();
    }

    Optional<TaskKind<?>> named(String name) {
        return Optional.ofNullable(found().kinds().get(name));
    }

    Task<?> configure(Task<?> task) {
        return configure(List.of(task)).get(0);
    }

    /** The tasks under the settings that this application has for their kinds, whichever values they were made from. */
    List<Task<?>> configure(List<? extends Task<?>> tasks) {
        Map<TaskKind<?>, TaskKind<?>> configured = new HashMap<>();
        return tasks.stream()
                .<Task<?>>map(task -> under(configured.computeIfAbsent(task.kind(), this::configure), task))
                .toList();
    }

    @SuppressWarnings("unchecked") // Configuring a kind never changes its payload type.
    private static <T> Task<T> under(TaskKind<?> configured, Task<T> task) {
        return task.kind((TaskKind<T>) configured);
    }

    private TaskKind<?> configure(TaskKind<?> given) {
        Found known = found;
        TaskKind<?> ours = known == null ? null : known.kinds().get(given.name());
        if (known == null || ours == null) {
            return override(given);
        }
        if (given.equals(ours)) {
            return ours;
        }
        if (known.undeclared().contains(given.name()) && hasSettingsForWorkers(given)) {
            throw new SetupException(
                    "Kind \"%s\" has settings that %s would not apply."
                            .formatted(given, known.handlers().get(given.name())),
                    "Declare that TaskKind as a bean, or as a constant of the handler's or the payload's class.");
        }
        boolean onlyNamed = given.equals(TaskKind.of(given.name(), given.payloadType()));
        return onlyNamed && ours.payloadType() == given.payloadType() ? ours : override(given);
    }

    private static boolean hasSettingsForWorkers(TaskKind<?> kind) {
        return !kind.equals(TaskKind.of(kind.name(), kind.payloadType()).maxPayloadBytes(kind.maxPayloadBytes()));
    }

    private <T> TaskKind<T> override(TaskKind<T> declared) {
        TaskKind<T> kind = declared;
        for (String key : Keys.of(kind.name(), properties)) {
            kind = Objects.requireNonNull(properties.get(key)).applyTo(kind, Keys.path("cordon.kinds", key));
        }
        return kind;
    }

    private Found found() {
        Found known = found;
        if (known == null) {
            known = find();
            found = known;
        }
        return known;
    }

    private Found find() {
        Map<String, TaskKind<?>> kinds = new TreeMap<>();
        beans.getBeansOfType(TaskKind.class).values().forEach(kind -> declare(kinds, kind));
        Map<String, HandlerMethod> handlers = new TreeMap<>();
        Set<String> undeclared = new TreeSet<>();
        for (HandlerMethod handler : HandlerMethod.findAll(beans)) {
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
        kinds.replaceAll((name, kind) -> override(kind));
        checkOtherProperties(kinds.keySet());
        return new Found(kinds, handlers, undeclared);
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

    /** These may be meant for a kind that is only enqueued here, so only a bad value is an error. */
    private void checkOtherProperties(Set<String> known) {
        properties.forEach((key, kind) -> {
            if (known.stream().noneMatch(name -> Keys.matches(key, name))) {
                String path = Keys.path("cordon.kinds", key);
                kind.applyTo(SetupException.checking(path, () -> TaskKind.of(key, Object.class)), path);
                log.warn(
                        "{} matches no @TaskHandler and no TaskKind bean, so it applies only to enqueueing. The kinds here are {}.",
                        path,
                        known);
            }
        });
    }
}
