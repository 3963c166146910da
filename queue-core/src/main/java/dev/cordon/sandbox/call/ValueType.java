package dev.cordon.sandbox.call;

import dev.cordon.Run;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * The declared type of an argument or a result. A codec takes only a class, so the JDK's generic containers are sent element by
 * element.
 *
 * @param parameters those of a container, and none for any other class
 */
record ValueType(Class<?> raw, List<ValueType> parameters) {
    static final ValueType NOTHING = new ValueType(Void.class, List.of());

    private static final Set<Class<?>> CONTAINERS =
            Set.of(List.class, Collection.class, Set.class, Map.class, Optional.class);

    private static final List<Class<?>> BOUND_TO_A_JVM =
            List.of(AutoCloseable.class, Iterator.class, Future.class, Thread.class, Run.class);

    /** Throws {@link IllegalArgumentException}, with the cure, if no codec could send the type. */
    static ValueType of(Type declared) {
        if (declared instanceof WildcardType wildcard) {
            return of(wildcard.getUpperBounds()[0]);
        }
        Type erased = declared instanceof ParameterizedType generic ? generic.getRawType() : declared;
        if (!(erased instanceof Class<?> raw)) {
            throw new IllegalArgumentException(
                    "The class of %s is not known. Declare a class, or a List of one.".formatted(declared));
        }
        if (raw.isAnnotationPresent(FunctionalInterface.class)
                || BOUND_TO_A_JVM.stream().anyMatch(bound -> bound.isAssignableFrom(raw))) {
            throw new IllegalArgumentException(
                    "A %s works only in its own JVM. Use data instead, such as a byte[], a file's name or a record."
                            .formatted(raw.getName()));
        }
        if (raw.getTypeParameters().length == 0) {
            return new ValueType(MethodType.methodType(raw).wrap().returnType(), List.of());
        }
        if (!CONTAINERS.contains(raw)) {
            throw new IllegalArgumentException(
                    "Of generic types, only List, Set, Collection, Map and Optional can be sent. "
                            + "Make it a component of a record that is not generic.");
        }
        if (!(declared instanceof ParameterizedType generic)) {
            throw new IllegalArgumentException("The type of its elements is not known, since it is raw or a lambda's. "
                    + "Refer to a static method that declares it, such as List<String>.");
        }
        return new ValueType(
                raw,
                Stream.of(generic.getActualTypeArguments()).map(ValueType::of).toList());
    }
}
