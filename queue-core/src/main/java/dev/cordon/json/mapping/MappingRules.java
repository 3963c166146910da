package dev.cordon.json.mapping;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces those of Jackson's defaults that lose information. */
public final class MappingRules {
    private MappingRules() {}

    /** A fraction that is declared as {@code Object}: a {@code Double} if that keeps every digit, trailing zeros too. */
    @SuppressWarnings("BigDecimalEquals")
    public static Number fraction(String text) {
        BigDecimal exact = new BigDecimal(text);
        double nearest = Double.parseDouble(text);
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).equals(exact) ? Double.valueOf(nearest) : exact;
    }

    /** The class to read a set or map into so that it keeps its order, or null where Jackson's choice does. */
    public static @Nullable Class<?> orderKeeping(Class<?> declared) {
        if (declared == Set.class || declared == HashSet.class) {
            return LinkedHashSet.class;
        }
        return declared == Map.class || declared == HashMap.class ? LinkedHashMap.class : null;
    }

    /**
     * Every field is written, since one that is left out looks like one that was renamed, and arrives as its default. Only
     * a null {@code Optional} is left out, since JSON's null is read as an empty one.
     */
    public static JsonInclude.Value inclusion(Class<?> type) {
        return JsonInclude.Value.construct(type == Optional.class ? Include.NON_NULL : Include.ALWAYS, Include.ALWAYS);
    }

    /**
     * Overrides {@code ignoreUnknown = true}, which would hide a renamed field. An unknown field is still skipped, once
     * the rename check has seen it.
     */
    public static JsonIgnoreProperties.Value reportingUnknown(JsonIgnoreProperties.@Nullable Value declared) {
        return declared != null && declared.getIgnoreUnknown()
                ? declared.withoutIgnoreUnknown().withoutMerge()
                : JsonIgnoreProperties.Value.empty();
    }

    /** Whether a class is read with {@code getFloatValue}. */
    public static boolean isFloat(Class<?> type) {
        return type == float.class || type == Float.class || type == float[].class;
    }

    /**
     * Whether a map key is written as JSON. Jackson would use {@code toString()}, and the one that the compiler generates
     * for a record, which is final, cannot be read back.
     */
    public static boolean isJsonKey(Class<?> type) {
        try {
            return type.isRecord()
                    && Modifier.isFinal(type.getMethod("toString").getModifiers());
        } catch (NoSuchMethodException e) {
            return false;
        }
    }
}
