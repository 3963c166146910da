package dev.cordon.console.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.cordon.RawPayload;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Optional;

/** Rewrites the white space of JSON, and nothing else: numbers keep their digits, and keys their order. */
public final class JsonText {
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private JsonText() {}

    /** Returns empty if the payload is not exactly one JSON value. */
    public static Optional<String> indented(RawPayload payload) {
        StringWriter text = new StringWriter();
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        try (JsonParser in = FACTORY.createParser(payload.bytes());
                JsonGenerator out = FACTORY.createGenerator(text)) {
            out.setPrettyPrinter(
                    new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
            if (in.nextToken() == null) {
                return Optional.empty();
            }
            copy(in, out, () -> {});
            out.flush();
            return in.nextToken() == null ? Optional.of(text.toString()) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Copies the value that begins at the current token, and leaves the parser on that value's last token. */
    public static void copy(JsonParser in, JsonGenerator out, Runnable afterEachToken) throws IOException {
        int depth = 0;
        do {
            JsonToken token = in.currentToken();
            if (token.isNumeric()) {
                out.writeNumber(in.getText());
            } else {
                out.copyCurrentEvent(in);
            }
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            afterEachToken.run();
        } while (depth > 0 && in.nextToken() != null);
    }
}
