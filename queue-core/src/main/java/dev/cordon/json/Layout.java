package dev.cordon.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a class is written, if Jackson writes it field by field. */
final class Layout {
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

    final Class<?> type;

    /** The properties that are written. */
    final List<Property> written;

    /** Getters that compute their value from other fields. They are not written. */
    final List<Property> computed;

    /** The fields that must arrive equal: all but those that are transient, or that an annotation leaves out. */
    final List<Field> fields;

    final boolean open;

    /** Whether each field is one property, and no annotation changes its value. */
    final boolean plain;

    Layout(Class<?> type, List<Annotation> annotations, List<Property> properties) {
        this.type = type;
        open = Classes.isOpen(type);
        // A deserializer or builder that the class names may need what its getters compute.
        boolean omitsComputed = open && annotations.stream().noneMatch(each -> is(each, "JsonDeserialize"));
        computed = properties.stream()
                .filter(property -> omitsComputed && !property.settable() && !property.explicit())
                .toList();
        written = properties.stream().filter(each -> !computed.contains(each)).toList();
        fields = Classes.fields(type).stream()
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
                        .allMatch(Layout::isNeutral);
    }

    /** Null for a field that is not written. */
    @Nullable
    Property propertyOf(Field field) {
        for (Property property : written) {
            if (field.equals(property.field())) {
                return property;
            }
        }
        return null;
    }

    /** Goes by name, so that a field which a subclass hides still counts. */
    private boolean mustArrive(Field field) {
        JsonProperty annotation = field.getAnnotation(JsonProperty.class);
        return (annotation != null && annotation.access() == JsonProperty.Access.WRITE_ONLY)
                || written.stream()
                        .map(Property::field)
                        .anyMatch(each -> each != null && each.getName().equals(field.getName()));
    }

    private static boolean isNeutral(Annotation annotation) {
        if (annotation instanceof JsonProperty property) {
            return property.access() == JsonProperty.Access.AUTO;
        }
        return !Layouts.isJacksons(annotation.annotationType())
                || NEUTRAL.contains(annotation.annotationType().getSimpleName());
    }

    /** Goes by simple name, since Jackson 2 and 3 have this annotation in different packages. */
    private static boolean is(Annotation annotation, String name) {
        return annotation.annotationType().getSimpleName().equals(name);
    }
}
