package dev.cordon.json.mapping;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.cordon.json.reflect.ModuleAccess;
import dev.cordon.json.reflect.PayloadClasses;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the JSON of a class that Jackson writes field by field. */
public final class ClassLayout {
    /** Jackson's annotations that cannot change a value. */
    private static final Set<String> NEUTRAL = Set.of(
            "JsonAlias",
            "JsonCreator",
            "JsonIgnoreProperties",
            "JsonInclude",
            "JsonNaming",
            "JsonProperty",
            "JsonPropertyDescription",
            "JsonPropertyOrder",
            "JsonSubTypes",
            "JsonTypeInfo",
            "JsonTypeName");

    public final Class<?> type;

    /** The properties that are written. */
    public final List<MappedProperty> written;

    /** Getters that compute their value from other fields. They are not written. */
    public final List<MappedProperty> computed;

    /** The fields that must arrive equal: all but those that are transient, or that an annotation leaves out. */
    public final List<Field> fields;

    final boolean open;

    /** Whether each field is one property, and no annotation changes its value. */
    public final boolean plain;

    ClassLayout(Class<?> type, List<Annotation> annotations, List<MappedProperty> properties) {
        ModuleAccess.requireReadableFields(type);
        this.type = type;
        open = PayloadClasses.isOpen(type);
        // A deserializer or builder that the class names may need what its getters compute.
        boolean omitsComputed = open && annotations.stream().noneMatch(each -> is(each, "JsonDeserialize"));
        computed = properties.stream()
                .filter(property -> omitsComputed && !property.settable() && !property.explicit())
                .toList();
        written = properties.stream().filter(each -> !computed.contains(each)).toList();
        fields = PayloadClasses.fields(type).stream()
                .filter(field -> field.trySetAccessible() && mustArrive(field))
                .toList();
        properties.stream()
                .flatMap(property -> Stream.<@Nullable AccessibleObject>of(property.field(), property.getter()))
                .filter(Objects::nonNull)
                .forEach(AccessibleObject::trySetAccessible);
        plain = open
                && fields.size() == written.size()
                && written.stream()
                        .allMatch(property -> fields.contains(property.field())
                                && property.ignoredNames().isEmpty())
                && Stream.concat(annotations.stream(), written.stream().flatMap(each -> each.annotations().stream()))
                        .allMatch(ClassLayout::isNeutral);
    }

    /** Null for a field that is not written. */
    public @Nullable MappedProperty propertyOf(Field field) {
        for (MappedProperty property : written) {
            if (field.equals(property.field())) {
                return property;
            }
        }
        return null;
    }

    /** Compares names, so that a field which a subclass hides is included. */
    private boolean mustArrive(Field field) {
        JsonProperty annotation = field.getAnnotation(JsonProperty.class);
        return (annotation != null && annotation.access() == JsonProperty.Access.WRITE_ONLY)
                || written.stream()
                        .map(MappedProperty::field)
                        .anyMatch(each -> each != null && each.getName().equals(field.getName()));
    }

    private static boolean isNeutral(Annotation annotation) {
        if (annotation instanceof JsonProperty property) {
            return property.access() == JsonProperty.Access.AUTO;
        }
        return !ClassLayouts.isJacksonClass(annotation.annotationType())
                || NEUTRAL.contains(annotation.annotationType().getSimpleName());
    }

    /** Compares simple names, since Jackson 2 and 3 have this annotation in different packages. */
    private static boolean is(Annotation annotation, String name) {
        return annotation.annotationType().getSimpleName().equals(name);
    }
}
