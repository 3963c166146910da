package dev.cordon.json.mapping;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Jackson's readers and writers. There is a writer for each class of value, and for each generic type that such a value is
 * declared as.
 *
 * @param <W> Jackson's {@code ObjectWriter}
 * @param <R> Jackson's {@code ObjectReader}
 */
public abstract class CachingMapping<W, R> implements JsonMapping {
    private record Generic(Type declared, Class<?> actual) {}

    private final Map<Object, W> writers = new ConcurrentHashMap<>();
    private final Map<Type, R> strictReaders = new ConcurrentHashMap<>();
    private final Map<Type, R> lenientReaders = new ConcurrentHashMap<>();
    private final ClassLayouts layouts = new ClassLayouts(actual -> writer(actual, actual));

    protected abstract W newWriter(Type declared, Class<?> actual);

    protected abstract R newReader(Type type, boolean isLenient);

    protected abstract @Nullable Object read(byte[] json, Type type, boolean isLenient) throws IOException;

    protected final W writer(Type declared, Class<?> actual) {
        return declared instanceof Class
                ? writers.computeIfAbsent(actual, unused -> newWriter(actual, actual))
                : writers.computeIfAbsent(new Generic(declared, actual), unused -> newWriter(declared, actual));
    }

    protected final R reader(Type type, boolean isLenient) {
        return (isLenient ? lenientReaders : strictReaders).computeIfAbsent(type, unused -> newReader(type, isLenient));
    }

    @Override
    public final @Nullable Object readStrictly(byte[] json, Type type) throws IOException {
        return read(json, type, false);
    }

    @Override
    public final @Nullable Object readLeniently(byte[] json, Type type) throws IOException {
        return read(json, type, true);
    }

    @Override
    public final ClassLayouts layouts() {
        return layouts;
    }
}
