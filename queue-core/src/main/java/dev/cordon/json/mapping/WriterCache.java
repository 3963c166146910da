package dev.cordon.json.mapping;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Keeps Jackson's writer for each class of value, and for each generic type that such a value is declared as. */
public final class WriterCache<W> {
    private record Generic(Type declared, Class<?> actual) {}

    private final Map<Object, W> writers = new ConcurrentHashMap<>();
    private final BiFunction<Type, Class<?>, W> factory;

    /** The factory takes the declared type and the class of the value. */
    public WriterCache(BiFunction<Type, Class<?>, W> factory) {
        this.factory = factory;
    }

    public W get(Class<?> actual) {
        return writers.computeIfAbsent(actual, unused -> factory.apply(actual, actual));
    }

    public W get(Type declared, Class<?> actual) {
        return declared instanceof Class
                ? get(actual)
                : writers.computeIfAbsent(new Generic(declared, actual), unused -> factory.apply(declared, actual));
    }
}
