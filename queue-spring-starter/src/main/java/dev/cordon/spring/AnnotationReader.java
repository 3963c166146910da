package dev.cordon.spring;

import dev.cordon.Bulk;
import dev.cordon.spring.config.DurationUnitCheck;
import dev.cordon.spring.config.ScheduleProperties;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.handler.HandlerAnnotations;
import dev.cordon.spring.handler.HandlerMethod;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** Reads {@link TaskHandler}, {@link BulkTaskHandler} and {@link Recurring} for the internal packages, which must not depend on this one. */
final class AnnotationReader implements HandlerAnnotations {
    @Override
    public List<Class<? extends Annotation>> types() {
        return List.of(TaskHandler.class, BulkTaskHandler.class, Recurring.class, Recurring.Several.class);
    }

    @Override
    public boolean isAnnotated(Method method) {
        return AnnotatedElementUtils.hasAnnotation(method, TaskHandler.class)
                || AnnotatedElementUtils.hasAnnotation(method, BulkTaskHandler.class)
                || !recurringOn(method).isEmpty();
    }

    @Override
    public String kindOf(Class<?> beanType, Method method) {
        TaskHandler handler = AnnotatedElementUtils.findMergedAnnotation(method, TaskHandler.class);
        BulkTaskHandler bulk = AnnotatedElementUtils.findMergedAnnotation(method, BulkTaskHandler.class);
        if (bulk != null && handler != null) {
            throw new SetupException(
                    "%s.%s has both @TaskHandler and @BulkTaskHandler."
                            .formatted(beanType.getSimpleName(), method.getName()),
                    "Remove one.");
        }
        if (bulk != null) {
            return bulk.value();
        }
        if (handler == null) {
            throw new SetupException(
                    "@Recurring %s.%s has no kind.".formatted(beanType.getSimpleName(), method.getName()),
                    "Add @TaskHandler(\"name\") to it.");
        }
        return handler.value();
    }

    @Override
    public Optional<Bulk> bulkOf(Class<?> beanType, Method method) {
        String origin = "@BulkTaskHandler %s.%s".formatted(beanType.getSimpleName(), method.getName());
        return Optional.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, BulkTaskHandler.class))
                .map(handler -> SetupException.checking(origin, () -> settingsOf(handler)));
    }

    /** The settings of each {@link Recurring} annotation, by the name of its schedule. */
    static Map<String, ScheduleProperties> schedules(Collection<HandlerMethod> handlers, Environment environment) {
        Map<String, ScheduleProperties> annotated = new TreeMap<>();
        for (HandlerMethod handler : handlers) {
            String origin = "@Recurring on " + handler;
            for (Recurring recurring : recurringOn(handler.method())) {
                String name = recurring.name().isEmpty()
                        ? handler.kind()
                        : SetupException.checking(
                                origin, () -> environment.resolveRequiredPlaceholders(recurring.name()));
                ScheduleProperties settings = SetupException.checking(
                        origin, () -> settingsOf(recurring, handler.kind(), environment::resolveRequiredPlaceholders));
                if (annotated.put(name, settings) != null) {
                    throw new SetupException(
                            "Two @Recurring schedules are named \"%s\".".formatted(name),
                            "Give each a name of its own.");
                }
            }
        }
        return annotated;
    }

    private static Set<Recurring> recurringOn(Method method) {
        return AnnotatedElementUtils.findMergedRepeatableAnnotations(method, Recurring.class);
    }

    private static Bulk settingsOf(BulkTaskHandler handler) {
        Bulk bulk = Bulk.of(handler.maxItems()).maxWait(DurationUnitCheck.parse(handler.maxWait()));
        return handler.maxBytes().isEmpty()
                ? bulk
                : bulk.maxBytes(DataSize.parse(handler.maxBytes()).toBytes());
    }

    private static ScheduleProperties settingsOf(Recurring recurring, String kind, UnaryOperator<String> placeholders) {
        Function<String, Optional<String>> text =
                written -> Optional.of(placeholders.apply(written).strip()).filter(value -> !value.isEmpty());
        Function<String, Optional<Duration>> duration = text.andThen(value -> value.map(DurationUnitCheck::parse));
        return new ScheduleProperties(
                null,
                kind,
                text.apply(recurring.cron()).orElse(null),
                text.apply(recurring.zone()).map(ZoneId::of).orElse(null),
                duration.apply(recurring.every()).orElse(null),
                duration.apply(recurring.afterEachRun()).orElse(null),
                duration.apply(recurring.spread()).orElse(null),
                recurring.catchUp(),
                text.apply(recurring.payload()).orElse(null),
                null,
                null,
                text.apply(recurring.flowKey()).orElse(null));
    }
}
