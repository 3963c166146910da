package dev.cordon.json.jackson2;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.cordon.json.rename.BufferedObject;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON object that Jackson 2 has buffered. */
record Jackson2Object(Set<String> names, TokenBuffer tokens, DeserializationContext context) implements BufferedObject {

    /** Jackson is already inside an object if it has read a type name from it. */
    static boolean startsAt(JsonParser in) {
        return in.isExpectedStartObjectToken()
                || in.hasToken(JsonToken.FIELD_NAME)
                || in.hasToken(JsonToken.END_OBJECT);
    }

    static Jackson2Object buffer(JsonParser in, DeserializationContext context) throws IOException {
        return copy(in, context, Map.of());
    }

    private static Jackson2Object copy(JsonParser in, DeserializationContext context, Map<String, String> renames)
            throws IOException {
        Set<String> names = new LinkedHashSet<>();
        TokenBuffer tokens = context.bufferForInputBuffering(in);
        if (in.isExpectedStartObjectToken()) {
            in.nextToken();
        }
        tokens.writeStartObject();
        for (; in.hasToken(JsonToken.FIELD_NAME); in.nextToken()) {
            String name = renames.getOrDefault(in.currentName(), in.currentName());
            names.add(name);
            tokens.writeFieldName(name);
            in.nextToken();
            tokens.copyCurrentStructure(in);
        }
        tokens.writeEndObject();
        return new Jackson2Object(names, tokens, context);
    }

    @Override
    public @Nullable String text(String name) throws IOException {
        for (JsonParser in = tokens.asParserOnFirstToken(); in.nextToken() == JsonToken.FIELD_NAME; in.skipChildren()) {
            boolean wanted = name.equals(in.currentName());
            if (in.nextToken() == JsonToken.VALUE_STRING && wanted) {
                return in.getText();
            }
        }
        return null;
    }

    Object readWith(JsonDeserializer<?> deserializer, Map<String, String> renames) throws IOException {
        TokenBuffer renamed = renames.isEmpty() ? tokens : copy(tokens.asParserOnFirstToken(), context, renames).tokens;
        return deserializer.deserialize(renamed.asParserOnFirstToken(), context);
    }
}
