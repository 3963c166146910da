package dev.cordon.spring.json.jackson3;

import dev.cordon.json.rename.BufferedObject;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.util.TokenBuffer;

/** A JSON object that Jackson 3 has buffered. */
record Jackson3Object(Set<String> names, TokenBuffer tokens, DeserializationContext context) implements BufferedObject {

    /** Jackson is already inside an object if it has read a type name from it. */
    static boolean startsAt(JsonParser in) {
        return in.isExpectedStartObjectToken()
                || in.hasToken(JsonToken.PROPERTY_NAME)
                || in.hasToken(JsonToken.END_OBJECT);
    }

    static Jackson3Object buffer(JsonParser in, DeserializationContext context) {
        return copy(in, context, Map.of());
    }

    private static Jackson3Object copy(JsonParser in, DeserializationContext context, Map<String, String> renames) {
        Set<String> names = new LinkedHashSet<>();
        TokenBuffer tokens = context.bufferForInputBuffering(in);
        if (in.isExpectedStartObjectToken()) {
            in.nextToken();
        }
        tokens.writeStartObject();
        for (; in.hasToken(JsonToken.PROPERTY_NAME); in.nextToken()) {
            String name = renames.getOrDefault(in.currentName(), in.currentName());
            names.add(name);
            tokens.writeName(name);
            in.nextToken();
            tokens.copyCurrentStructure(in);
        }
        tokens.writeEndObject();
        return new Jackson3Object(names, tokens, context);
    }

    @Override
    public @Nullable String text(String name) {
        for (JsonParser in = tokens.asParserOnFirstToken(context);
                in.nextToken() == JsonToken.PROPERTY_NAME;
                in.skipChildren()) {
            boolean wanted = name.equals(in.currentName());
            if (in.nextToken() == JsonToken.VALUE_STRING && wanted) {
                return in.getString();
            }
        }
        return null;
    }

    Object readWith(ValueDeserializer<?> deserializer, Map<String, String> renames) {
        TokenBuffer renamed =
                renames.isEmpty() ? tokens : copy(tokens.asParserOnFirstToken(context), context, renames).tokens;
        return deserializer.deserialize(renamed.asParserOnFirstToken(context), context);
    }
}
