package dev.cordon.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON object that Jackson 2 has buffered. */
record Jackson2Object(Map<String, TokenBuffer> fields, JsonParser source, DeserializationContext context)
        implements StoredObject {

    /** Jackson is already inside an object if it has read a type name from it. */
    static boolean startsAt(JsonParser in) {
        return in.isExpectedStartObjectToken()
                || in.hasToken(JsonToken.FIELD_NAME)
                || in.hasToken(JsonToken.END_OBJECT);
    }

    static Jackson2Object buffer(JsonParser in, DeserializationContext context) throws IOException {
        Map<String, TokenBuffer> fields = new LinkedHashMap<>();
        if (in.isExpectedStartObjectToken()) {
            in.nextToken();
        }
        for (; in.hasToken(JsonToken.FIELD_NAME); in.nextToken()) {
            String name = in.currentName();
            in.nextToken();
            fields.put(name, context.bufferAsCopyOfValue(in));
        }
        return new Jackson2Object(fields, in, context);
    }

    @Override
    public Set<String> names() {
        return fields.keySet();
    }

    @Override
    public @Nullable String text(String name) throws IOException {
        TokenBuffer value = fields.get(name);
        return value != null && value.firstToken() == JsonToken.VALUE_STRING
                ? value.asParserOnFirstToken().getText()
                : null;
    }

    Object readWith(JsonDeserializer<?> deserializer, Map<String, String> renames) throws IOException {
        TokenBuffer object = context.bufferForInputBuffering(source);
        object.writeStartObject();
        for (Map.Entry<String, TokenBuffer> field : fields.entrySet()) {
            object.writeFieldName(renames.getOrDefault(field.getKey(), field.getKey()));
            object.append(field.getValue());
        }
        object.writeEndObject();
        return deserializer.deserialize(object.asParserOnFirstToken(), context);
    }
}
