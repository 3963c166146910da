package dev.cordon.spring.config;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies the properties under a prefix to a value, skipping those that are not set. An error names the invalid
 * property.
 */
public record PropertyOverrides<T>(String prefix, T value) {
    public <P> PropertyOverrides<T> with(String name, @Nullable P property, BiFunction<T, P, T> change) {
        return property == null
                ? this
                : new PropertyOverrides<>(
                        prefix, SetupException.checking(prefix + "." + name, () -> change.apply(value, property)));
    }

    /** Applies a nested group of properties to a part of the value. */
    <G> PropertyOverrides<T> within(
            String name, Function<T, G> get, BiFunction<T, G, T> set, UnaryOperator<PropertyOverrides<G>> members) {
        G group = members.apply(new PropertyOverrides<>(prefix + "." + name, get.apply(value)))
                .value();
        return new PropertyOverrides<>(prefix, set.apply(value, group));
    }
}
