package dev.cordon.json.mapping;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.cordon.json.reflect.PayloadClasses;
import dev.cordon.json.reflect.Setters;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records how one mapper writes and reads each class, while Jackson builds its serializers and deserializers. */
public final class ClassLayouts {
    private final Map<Class<?>, ClassLayout> layouts = new ConcurrentHashMap<>();
    private final Set<Class<?>> customized = ConcurrentHashMap.newKeySet();
    private final Consumer<Class<?>> buildSerializer;

    public ClassLayouts(Consumer<Class<?>> buildSerializer) {
        this.buildSerializer = buildSerializer;
    }

    /** Records the properties of a class, and returns the names of those that are not to be written. */
    public List<String> add(Class<?> type, List<Annotation> annotations, List<MappedProperty> properties) {
        return layouts.computeIfAbsent(type, unused -> new ClassLayout(type, annotations, properties)).computed.stream()
                .map(MappedProperty::name)
                .toList();
    }

    /** Records a serializer or deserializer of a class, and returns whether it is one of Jackson's own. */
    public boolean recordSerializer(Class<?> type, Object serializer) {
        boolean standard = isJacksonClass(serializer.getClass());
        if (!standard) {
            customized.add(PayloadClasses.boxed(type));
        }
        return standard;
    }

    /** The names that are written for a class, and that its deserializer has no property for. */
    public List<String> namesToSkip(Class<?> type, Map<String, List<String>> readable) {
        ClassLayout layout = find(type);
        Stream<String> getters = layout == null
                ? Stream.empty()
                : layout.written.stream().filter(each -> !each.settable()).map(MappedProperty::name);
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
        ClassLayout layout = find(type);
        return layout == null
                ? List.of()
                : layout.written.stream()
                        .filter(each ->
                                each.isOmissible() && each.field() != null && Setters.rejectsNull(type, each.field()))
                        .map(MappedProperty::name)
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
    public @Nullable ClassLayout find(Class<?> type) {
        if (!layouts.containsKey(type)) {
            buildSerializer.accept(type);
        }
        return layouts.get(type);
    }

    /** Whether the application has its own serializer or deserializer for a class that was written and read before. */
    public boolean isCustomized(Class<?> type) {
        return customized.contains(type);
    }

    public static boolean isJacksonClass(Class<?> type) {
        return type.getName().startsWith("com.fasterxml.jackson.")
                || type.getName().startsWith("tools.jackson.");
    }
}
