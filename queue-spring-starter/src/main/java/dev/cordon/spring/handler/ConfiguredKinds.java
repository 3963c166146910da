package dev.cordon.spring.handler;

import dev.cordon.Bulk;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.spring.config.KindProperties;
import dev.cordon.spring.config.PropertyKeys;
import dev.cordon.spring.config.SetupException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Applies {@code cordon.kinds.*} to the application's kinds, and to the tasks that it enqueues. */
public final class ConfiguredKinds implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(ConfiguredKinds.class);

    private final ConfigurableListableBeanFactory beans;
    private final HandlerScan scan;
    private final Map<String, KindProperties> properties;

    /** Null while the beans are being created, since those that declare kinds may themselves need the queue. */
    private volatile @Nullable DeclaredKinds found;

    public ConfiguredKinds(
            ConfigurableListableBeanFactory beans, HandlerScan scan, Map<String, KindProperties> properties) {
        this.beans = beans;
        this.scan = scan;
        this.properties = properties;
    }

    @Override
    public void afterSingletonsInstantiated() {
        found();
    }

    public Collection<HandlerMethod> handlers() {
        return found().handlers().values();
    }

    public TaskKind<?> of(HandlerMethod handler) {
        return named(handler.kind()).orElseThrow();
    }

    /** The handler's settings with their properties applied. It is empty unless it is a bulk handler. */
    Optional<Bulk> bulkOf(HandlerMethod handler) {
        Optional<Bulk> bulk = handler.bulk();
        for (String key : PropertyKeys.of(handler.kind(), properties)) {
            KindProperties kind = Objects.requireNonNull(properties.get(key));
            String path = PropertyKeys.path("cordon.kinds", key);
            if (bulk.isEmpty() && kind.hasBulkSettings()) {
                throw new SetupException(
                        "%s.bulk is set, but %s takes one task at a time.".formatted(path, handler),
                        "Remove those properties, or make it a @BulkTaskHandler.");
            }
            bulk = bulk.map(declared -> kind.applyTo(declared, path));
        }
        return bulk;
    }

    public Optional<TaskKind<?>> named(String name) {
        return Optional.ofNullable(found().kinds().get(name));
    }

    public Task<?> configure(Task<?> task) {
        return configure(List.of(task)).get(0);
    }

    /** Gives each task this application's settings for its kind, whichever {@code TaskKind} it was created from. */
    public List<Task<?>> configure(List<? extends Task<?>> tasks) {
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
        DeclaredKinds known = found;
        TaskKind<?> ours = known == null ? null : known.kinds().get(given.name());
        if (known == null || ours == null) {
            return override(given);
        }
        if (given.equals(ours)) {
            return ours;
        }
        if (!DeclaredKinds.mayCarry(given.payloadType(), ours.payloadType())) {
            throw new SetupException(
                    "The payload of kind \"%s\" is a %s here, so a %s would arrive with its fields lost."
                            .formatted(
                                    given,
                                    ours.payloadType().getName(),
                                    given.payloadType().getName()),
                    "Enqueue the kind's own class, or correct the kind's name.");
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
        for (String key : PropertyKeys.of(kind.name(), properties)) {
            kind = Objects.requireNonNull(properties.get(key)).applyTo(kind, PropertyKeys.path("cordon.kinds", key));
        }
        return kind;
    }

    private DeclaredKinds found() {
        DeclaredKinds known = found;
        if (known == null) {
            known = find();
            found = known;
        }
        return known;
    }

    private DeclaredKinds find() {
        DeclaredKinds declared = DeclaredKinds.in(beans, scan, this::override);
        declared.handlers().values().forEach(this::bulkOf);
        checkOtherProperties(declared.kinds().keySet());
        return declared;
    }

    /** These may be meant for a kind that is only enqueued here, so only a bad value is an error. */
    private void checkOtherProperties(Set<String> known) {
        properties.forEach((key, kind) -> {
            if (known.stream().noneMatch(name -> PropertyKeys.matches(key, name))) {
                String path = PropertyKeys.path("cordon.kinds", key);
                kind.applyTo(SetupException.checking(path, () -> TaskKind.of(key, Object.class)), path);
                log.warn(
                        "{} matches no @TaskHandler and no TaskKind bean, so it applies only to enqueueing. The kinds here are {}.",
                        path,
                        known);
            }
        });
    }
}
