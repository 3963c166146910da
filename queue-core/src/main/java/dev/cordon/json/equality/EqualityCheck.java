package dev.cordon.json.equality;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.cordon.json.mapping.ClassLayout;
import dev.cordon.json.mapping.ClassLayouts;
import dev.cordon.json.mapping.FieldPath;
import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.mapping.MappedProperty;
import dev.cordon.json.mapping.PayloadException;
import dev.cordon.json.mapping.StableOrder;
import dev.cordon.json.reflect.PayloadClasses;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one value that was sent with what was read back from its JSON. It goes field by field, since a class may have no
 * {@code equals}, or one that looks only at an id. Jackson 2's types serve here only to resolve generics.
 */
public final class EqualityCheck {
    private static final TypeFactory TYPES = TypeFactory.defaultInstance();
    private static final JavaType OBJECT = TypeFactory.unknownType();

    private final JsonMapping mapping;
    private final IdentityHashMap<Object, Object> visited = new IdentityHashMap<>();
    private boolean holdsForSameShape = true;

    /** What {@code @JsonIgnoreProperties} on the field that is being compared leaves out of the objects in that field. */
    private List<String> ignored = List.of();

    /** Whether the values that are being compared are inside an object that arrives as a map. */
    private boolean untyped;

    public EqualityCheck(JsonMapping mapping) {
        this.mapping = mapping;
    }

    public void requireEqual(Object sent, @Nullable Object received, Type declared) throws IOException {
        compare(sent, received, TYPES.constructType(declared), FieldPath.simpleName(declared));
    }

    /** False if the result could differ for other values of the same classes, as for a small and a large {@code Number}. */
    public boolean holdsForSameShape() {
        return holdsForSameShape;
    }

    private void compare(@Nullable Object sent, @Nullable Object received, JavaType declared, String path)
            throws IOException {
        if (sent instanceof Optional<?> optional && (received instanceof Optional || declared.isJavaLangObject())) {
            Object content = received instanceof Optional<?> other ? other.orElse(null) : received;
            compare(optional.orElse(null), content, parameter(declared, Optional.class, 0), path);
        } else if (sent == null || received == null) {
            if (sent == null && received instanceof Optional) {
                throw refusal(path, "is a null Optional, and would arrive empty. Use Optional.empty().");
            }
            require(sent == null && received == null, path);
        } else if (isNotFinite(sent) && (untyped || (declared.isJavaLangObject() && received instanceof String))) {
            throw refusal(
                    path,
                    "is NaN or infinite, and would arrive as a string. Declare it as a double or a float, and declare "
                            + "no value that holds it as Object.");
        } else if (!(untyped && (sent instanceof double[] || sent instanceof float[]))
                && sent.getClass().isArray()
                && sent.getClass().getComponentType().isPrimitive()
                && Objects.deepEquals(sent, received)) {
            return;
        } else if (sent instanceof Map<?, ?> map && received instanceof Map<?, ?> other) {
            compareMaps(map, other, declared, path);
        } else if (isSequence(sent) && isSequence(received)) {
            compareSequences(sent, received, declared, path);
        } else if (declared.isJavaLangObject() && sent.getClass() != received.getClass()) {
            // The class may change here. No information is lost if the original can be made from what arrives.
            Object original = PayloadClasses.withoutProxy(sent);
            Class<?> type = PayloadClasses.declarable(original);
            Object restored = mapping.read(mapping.write(received), type);
            if (restored == null || type == Object.class || type.isArray()) {
                require(Objects.deepEquals(original, restored), path);
            } else {
                boolean wasUntyped = untyped;
                untyped = true;
                compareObjects(original, restored, TYPES.constructType(type), path);
                untyped = wasUntyped;
            }
        } else {
            holdsForSameShape &= !(sent instanceof Number)
                    || declared.isJavaLangObject()
                    || PayloadClasses.boxed(declared.getRawClass()) == sent.getClass();
            compareObjects(PayloadClasses.withoutProxy(sent), received, declared, path);
        }
    }

    private void compareObjects(Object sent, Object received, JavaType declared, String path) throws IOException {
        Class<?> type = sent.getClass();
        boolean jsonTree = ClassLayouts.isJacksonClass(type);
        ClassLayout layout = PayloadClasses.isJdk(type) || jsonTree
                ? null
                : mapping.layouts().find(type);
        // URL.equals would look the host up.
        boolean hasEquals = PayloadClasses.overridesEquals(type) && !(sent instanceof URL) && !jsonTree;
        if (layout == null && hasEquals && sent.equals(received) && received.equals(sent)) {
            return;
        }
        if (jsonTree && mapping.hasNonFiniteNumber(sent) && !mapping.hasNonFiniteNumber(received)) {
            throw refusal(
                    path,
                    "is a JSON tree with a number that is NaN or infinite, which would arrive as a string. Put that "
                            + "number in a field that is declared as a double or a float.");
        }
        if (type != received.getClass() && !jsonTree) {
            throw otherClass(path, sent, received);
        }
        if (!jsonTree
                && PayloadClasses.isOpen(type)
                && (layout != null || !hasEquals || !PayloadClasses.omitsFields(type))) {
            if (!hasEquals && isSingleton(sent) && !isSingleton(received)) {
                throw refusal(
                        path, "is a singleton, and would arrive as a copy. Make it an enum or a Kotlin data object.");
            }
            compareFields(sent, received, declared, layout, path);
        } else {
            require(
                    hasEquals ? sent.equals(received) : Arrays.equals(mapping.write(sent), mapping.write(received)),
                    path);
        }
    }

    private void compareFields(
            Object sent, Object received, JavaType declared, @Nullable ClassLayout layout, String path)
            throws IOException {
        if (isSame(visited.put(sent, received), received)) {
            return;
        }
        JavaType type = declared.hasGenericTypes() && declared.isTypeOrSuperTypeOf(sent.getClass())
                ? TYPES.constructSpecializedType(declared, sent.getClass(), true)
                : TYPES.constructType(sent.getClass());
        List<String> ignoredHere = ignored;
        for (Field field : layout == null ? PayloadClasses.fields(sent.getClass()) : layout.fields) {
            MappedProperty property = layout == null ? null : layout.propertyOf(field);
            if (field.trySetAccessible() && (property == null || !ignoredHere.contains(property.name()))) {
                Object value = PayloadClasses.get(field, sent);
                ignored = property == null ? List.of() : property.ignoredNames();
                compare(
                        value == null && property != null ? defaultOf(field, property, sent, received) : value,
                        PayloadClasses.get(field, received),
                        typeOf(field, type),
                        path + "." + field.getName());
            }
        }
        ignored = ignoredHere;
    }

    private static JavaType typeOf(Field field, JavaType owner) {
        return TYPES.resolveMemberType(
                field.getGenericType(),
                owner.findSuperType(field.getDeclaringClass()).getBindings());
    }

    /**
     * A getter may return a default in place of null. The field may arrive with that default, if {@code equals} still
     * returns true.
     */
    private static @Nullable Object defaultOf(Field field, MappedProperty property, Object sent, Object received)
            throws IOException {
        if (PayloadClasses.get(field, received) == null
                || (PayloadClasses.overridesEquals(sent.getClass()) && !sent.equals(received))) {
            return null;
        }
        try {
            return property.valueIn(sent);
        } catch (ReflectiveOperationException e) {
            throw new IOException(e);
        }
    }

    private void compareSequences(Object sent, Object received, JavaType declared, String path) throws IOException {
        if (!declared.isJavaLangObject()
                && (sent instanceof Set != received instanceof Set
                        || (sent.getClass().isArray() && sent.getClass() != received.getClass()))) {
            throw otherClass(path, sent, received);
        }
        JavaType elementType =
                declared.isArrayType() ? declared.getContentType() : parameter(declared, Iterable.class, 0);
        List<?> expected = PayloadClasses.elements(written(sent));
        List<?> actual = PayloadClasses.elements(received);
        require(expected.size() == actual.size(), path);
        Map<@Nullable Object, @Nullable Object> byValue = new HashMap<>();
        if (received instanceof Set) {
            actual.forEach(element -> byValue.put(element, element));
            noteDistinct(expected, elementType);
        }
        for (int index = 0; index < expected.size(); index++) {
            Object element = expected.get(index);
            compare(element, byValue.getOrDefault(element, actual.get(index)), elementType, path + "[]");
        }
        compareContainers(sent, received, declared, path);
    }

    private void compareMaps(Map<?, ?> sent, Map<?, ?> received, JavaType declared, String path) throws IOException {
        require(sent.size() == received.size(), path);
        JavaType keyType = parameter(declared, Map.class, 0);
        noteDistinct(sent.keySet(), keyType);
        Map<@Nullable Object, Map.Entry<?, ?>> byKey = new LinkedHashMap<>();
        received.forEach((key, value) -> byKey.put(key, new AbstractMap.SimpleEntry<>(key, value)));
        List<Map.Entry<?, ?>> inOrder = new ArrayList<>(byKey.values());
        int index = 0;
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) written(sent)).entrySet()) {
            Map.Entry<?, ?> other = byKey.getOrDefault(entry.getKey(), inOrder.get(index++));
            compare(entry.getKey(), other.getKey(), keyType, "a key of " + path);
            compare(entry.getValue(), other.getValue(), parameter(declared, Map.class, 1), path + "[]");
        }
        compareContainers(sent, received, declared, path);
    }

    /** Compares what a collection or map has besides its elements: its order, and the fields of a subclass. */
    private void compareContainers(Object sent, Object received, JavaType declared, String path) throws IOException {
        boolean keepsOrder = received instanceof LinkedHashSet
                || received instanceof LinkedHashMap
                || received instanceof List
                || Objects.equals(comparatorOf(sent), comparatorOf(received));
        if (!keepsOrder) {
            throw refusal(
                    path, "would lose its comparator. Declare it as a Set, a Map or a List, which keep the order.");
        }
        Class<?> parent = sent.getClass().getSuperclass();
        if (sent.getClass() == received.getClass()
                && !PayloadClasses.isJdk(sent.getClass())
                && PayloadClasses.isJdk(parent)
                && !Modifier.isAbstract(parent.getModifiers())
                && parent != Object.class) {
            compareFields(sent, received, declared, null, path);
        }
    }

    /** Distinct keys of different classes, such as 1 and "1", can become one where they are declared as {@code Object}. */
    private void noteDistinct(Collection<?> keys, JavaType declared) {
        holdsForSameShape &= !declared.isJavaLangObject() || keys.stream().allMatch(String.class::isInstance);
    }

    private Object written(Object container) {
        return StableOrder.appliesTo(container.getClass())
                ? new StableOrder(mapping.layouts()).sorted(container)
                : container;
    }

    /** The comparator of a sorted set or map, or null for the natural order and for any other value. */
    static @Nullable Object comparatorOf(Object value) {
        return value instanceof SortedSet<?> set
                ? set.comparator()
                : value instanceof SortedMap<?, ?> map ? map.comparator() : null;
    }

    private static boolean isNotFinite(Object value) {
        return value instanceof OptionalDouble optional
                ? !Double.isFinite(optional.orElse(0))
                : (value instanceof Double || value instanceof Float)
                        && !Double.isFinite(((Number) value).doubleValue());
    }

    private static boolean isSequence(Object value) {
        return value instanceof Collection || value.getClass().isArray();
    }

    private static JavaType parameter(JavaType declared, Class<?> generic, int index) {
        JavaType[] parameters = declared.findTypeParameters(generic);
        return parameters.length > index ? parameters[index] : OBJECT;
    }

    /** Whether a value is a singleton, such as a Kotlin {@code object}, which is equal only to itself. */
    private static boolean isSingleton(Object value) {
        return Stream.of(value.getClass().getFields())
                .anyMatch(field -> field.getName().equals("INSTANCE")
                        && Modifier.isStatic(field.getModifiers())
                        && field.trySetAccessible()
                        && isSame(PayloadClasses.get(field, null), value));
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(@Nullable Object one, Object other) {
        return one == other;
    }

    private static void require(boolean equal, String path) throws PayloadException {
        if (!equal) {
            throw refusal(
                    path,
                    "would arrive with another value. Change the format, serializer, accessor or constructor that alters "
                            + "it, or give it a type that JSON holds exactly, such as Instant for a Timestamp. If it need not arrive, mark it @JsonIgnore.");
        }
    }

    private static PayloadException otherClass(String path, Object sent, Object received) {
        return refusal(
                path,
                ("is a %s, and would arrive as a %s. Declare it as its own class, as a sealed interface, or as a type "
                                + "with @JsonTypeInfo.")
                        .formatted(
                                sent.getClass().getTypeName(),
                                received.getClass().getTypeName()));
    }

    private static PayloadException refusal(String path, String problem) {
        return new PayloadException(path + " " + problem);
    }
}
