package dev.cordon.spring;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies to a value those properties under a prefix that are set, and names any that the value refuses. */
record Overrides<T>(String prefix, T value) {
    <P> Overrides<T> with(String name, @Nullable P property, BiFunction<T, P, T> change) {
        return property == null
                ? this
                : new Overrides<>(
                        prefix, SetupException.checking(prefix + "." + name, () -> change.apply(value, property)));
    }

    /** For a group of properties, which applies its own members. */
    <G> Overrides<T> within(
            String name, Function<T, G> get, BiFunction<T, G, T> set, UnaryOperator<Overrides<G>> members) {
        G group = members.apply(new Overrides<>(prefix + "." + name, get.apply(value)))
                .value();
        return new Overrides<>(prefix, set.apply(value, group));
    }
}
