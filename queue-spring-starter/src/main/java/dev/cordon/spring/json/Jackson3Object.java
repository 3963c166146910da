package dev.cordon.spring.json;

import dev.cordon.json.StoredObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.util.TokenBuffer;

/** A JSON object that Jackson 3 has buffered. */
record Jackson3Object(Map<String, TokenBuffer> fields, JsonParser source, DeserializationContext context)
        implements StoredObject {

    /** Jackson is already inside an object if it has read a type name from it. */
    static boolean startsAt(JsonParser in) {
        return in.isExpectedStartObjectToken()
                || in.hasToken(JsonToken.PROPERTY_NAME)
                || in.hasToken(JsonToken.END_OBJECT);
    }

    static Jackson3Object buffer(JsonParser in, DeserializationContext context) {
        Map<String, TokenBuffer> fields = new LinkedHashMap<>();
        if (in.isExpectedStartObjectToken()) {
            in.nextToken();
        }
        for (; in.hasToken(JsonToken.PROPERTY_NAME); in.nextToken()) {
            String name = in.currentName();
            in.nextToken();
            fields.put(name, context.bufferAsCopyOfValue(in));
        }
        return new Jackson3Object(fields, in, context);
    }

    @Override
    public Set<String> names() {
        return fields.keySet();
    }

    @Override
    public @Nullable String text(String name) {
        TokenBuffer value = fields.get(name);
        return value != null && value.firstToken() == JsonToken.VALUE_STRING
                ? value.asParserOnFirstToken(context).getString()
                : null;
    }

    Object readWith(ValueDeserializer<?> deserializer, Map<String, String> renames) {
        TokenBuffer object = context.bufferForInputBuffering(source);
        object.writeStartObject();
        for (Map.Entry<String, TokenBuffer> field : fields.entrySet()) {
            object.writeName(renames.getOrDefault(field.getKey(), field.getKey()));
            object.append(field.getValue());
        }
        object.writeEndObject();
        return deserializer.deserialize(object.asParserOnFirstToken(context), context);
    }
}
