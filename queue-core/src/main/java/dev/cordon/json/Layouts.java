package dev.cordon.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one mapper does with each class, as noted while Jackson builds its serializers and deserializers. */
public final class Layouts {
    private final Map<Class<?>, Layout> layouts = new ConcurrentHashMap<>();
    private final Set<Class<?>> customized = ConcurrentHashMap.newKeySet();
    private final Consumer<Class<?>> buildSerializer;

    public Layouts(Consumer<Class<?>> buildSerializer) {
        this.buildSerializer = buildSerializer;
    }

    /** Notes the properties of a class, and returns the names of those that are not to be written. */
    public List<String> add(Class<?> type, List<Annotation> annotations, List<Property> properties) {
        return layouts.computeIfAbsent(type, unused -> new Layout(type, annotations, properties)).computed.stream()
                .map(Property::name)
                .toList();
    }

    /** Notes a serializer or deserializer of a class, and returns whether it is one of Jackson's own. */
    public boolean noteHandler(Class<?> type, Object handler) {
        boolean standard = isJacksons(handler.getClass());
        if (!standard) {
            customized.add(Classes.boxed(type));
        }
        return standard;
    }

    /** The names that are written for a class, and that its deserializer has no property for. */
    public List<String> namesToSkip(Class<?> type, Map<String, List<String>> readable) {
        Layout layout = find(type);
        Stream<String> getters = layout == null
                ? Stream.empty()
                : layout.written.stream().filter(each -> !each.settable()).map(Property::name);
        return Stream.concat(getters, SealedTypes.isMember(type) ? Stream.of(SealedTypes.TYPE_FIELD) : Stream.empty())
                .filter(name -> !readable.containsKey(name)
                        && readable.values().stream().noneMatch(aliases -> aliases.contains(name)))
                .toList();
    }

    /**
     * The properties whose null is not passed to their setter. The application's own mapper leaves those nulls out, so the
     * setter was not written to take one.
     */
    public List<String> nullsToSkip(Class<?> type) {
        Layout layout = find(type);
        return layout == null
                ? List.of()
                : layout.written.stream()
                        .filter(each ->
                                each.isOmissible() && each.field() != null && Setters.rejectsNull(type, each.field()))
                        .map(Property::name)
                        .toList();
    }

    /** The first {@code @JsonInclude} of a property or of its class, or else the mapper's setting. */
    public static Include inclusion(List<Annotation> ofProperty, List<Annotation> ofClass, Include ofMapper) {
        return Stream.concat(ofProperty.stream(), ofClass.stream())
                .flatMap(each -> each instanceof JsonInclude include ? Stream.of(include.value()) : Stream.empty())
                .filter(include -> include != Include.USE_DEFAULTS)
                .findFirst()
                .orElse(ofMapper);
    }

    /** Null for a class that is not written field by field. */
    @Nullable
    Layout find(Class<?> type) {
        if (!layouts.containsKey(type)) {
            buildSerializer.accept(type);
        }
        return layouts.get(type);
    }

    /** Whether the application has its own serializer or deserializer for a class that was written and read before. */
    boolean isCustomized(Class<?> type) {
        return customized.contains(type);
    }

    static boolean isJacksons(Class<?> type) {
        return type.getName().startsWith("com.fasterxml.jackson.")
                || type.getName().startsWith("tools.jackson.");
    }
}
