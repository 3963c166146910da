package dev.cordon.console.operations.enqueue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.cordon.RawPayload;
import dev.cordon.TaskKind;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.JsonText;
import java.io.ByteArrayOutputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads payloads from JSON or JSON Lines. One error rejects the whole input, with a message that names the line. */
public final class PayloadReader {
    private static final int MAX_TASKS = 1_000_000;
    private static final long MAX_BYTES = 256L << 20;

    /**
     * Matches the parts of Jackson's messages that only help programmers: source locations, and features that would
     * allow the input.
     */
    private static final Pattern PARSER_DETAILS = Pattern.compile(
            "(?s)(\\s*\\((start marker|for \\w+ starting|not recognized as one since|consider enabling)|: enable `|, from `|\\s+at \\[Source).*");

    /** How to read a top-level array. */
    public enum ArrayMode {
        /**
         * Reads an array of objects as a list of payloads, if it is the whole input. Rejects any other array as
         * ambiguous.
         */
        GUESS,
        EACH,
        WHOLE
    }

    private final TaskKind<?> kind;
    private final Consumer<RawPayload> consumer;
    private int count;
    private long bytes;
    private int valueLine = 1;

    private PayloadReader(TaskKind<?> kind, Consumer<RawPayload> consumer) {
        this.kind = kind;
        this.consumer = consumer;
    }

    /**
     * Reads to the end of the input, and closes it.
     *
     * @param consumer is given each payload as it is read, so an error may still follow
     * @throws IllegalArgumentException if the input is malformed, empty or too large
     */
    public static void read(InputStream input, TaskKind<?> kind, ArrayMode arrays, Consumer<RawPayload> consumer)
            throws IOException {
        PayloadReader reader = new PayloadReader(kind, consumer);
        JsonFactory factory = JsonText.FACTORY
                .rebuild()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(kind.maxPayloadBytes())
                        .build())
                .build();
        try (JsonParser in = factory.createParser(input)) {
            reader.readAll(in, arrays);
        }
        if (reader.count == 0) {
            throw new IllegalArgumentException(
                    "The input has no payload. Give JSON, or JSON Lines with one payload a line.");
        }
    }

    private void readAll(JsonParser in, ArrayMode arrays) throws IOException {
        try {
            int lastLine = 0;
            while (in.nextToken() != null) {
                valueLine = line(in);
                if (valueLine == lastLine) {
                    throw invalidLine(valueLine, "has a second value. Put each payload on a line of its own");
                }
                if (in.currentToken() == JsonToken.START_ARRAY && arrays != ArrayMode.WHOLE) {
                    readElements(in, arrays == ArrayMode.GUESS);
                } else {
                    readOne(in);
                }
                lastLine = line(in);
            }
        } catch (JsonProcessingException | CharConversionException e) {
            throw malformed(in, e);
        }
    }

    private void readElements(JsonParser in, boolean guessing) throws IOException {
        int start = valueLine;
        boolean first = count == 0;
        while (in.nextToken() != JsonToken.END_ARRAY) {
            if (guessing && (!first || in.currentToken() != JsonToken.START_OBJECT)) {
                throw ambiguous(start);
            }
            valueLine = line(in);
            readOne(in);
        }
        if (guessing && (!first || in.nextToken() != null)) {
            throw ambiguous(start);
        }
    }

    private void readOne(JsonParser in) throws IOException {
        if (in.currentToken() == JsonToken.VALUE_NULL) {
            throw invalidLine(valueLine, "is null, which is not a payload. Write {} for an empty one");
        }
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (JsonGenerator out = JsonText.FACTORY.createGenerator(buffer)) {
            JsonText.copy(in, out, () -> {
                if (buffer.size() + out.getOutputBuffered() > kind.maxPayloadBytes()) {
                    throw payloadTooLarge();
                }
            });
        }
        bytes += buffer.size();
        if (count == MAX_TASKS || bytes > MAX_BYTES) {
            throw invalidLine(
                    valueLine,
                    "is past the limit of %s and %s at once. Split the input"
                            .formatted(Formats.count(MAX_TASKS, "task"), Formats.size(MAX_BYTES)));
        }
        count++;
        consumer.accept(RawPayload.of(buffer.toByteArray()));
    }

    private IllegalArgumentException malformed(JsonParser in, IOException failure) {
        String cause = String.valueOf(
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.getMessage());
        if (failure instanceof StreamConstraintsException && cause.startsWith("String value length")) {
            return payloadTooLarge();
        }
        boolean insideValue = !in.getParsingContext().inRoot();
        if (insideValue && cause.startsWith("Unexpected end-of-input")) {
            return invalidLine(valueLine, "begins JSON that is incomplete: a closing brace or bracket is missing");
        }
        int line = in.currentLocation().getLineNr();
        String detail = cause.startsWith("Invalid UTF")
                ? "is not valid UTF-8. Save the file as UTF-8"
                : "is not valid JSON: "
                        + Formats.oneLine(PARSER_DETAILS.matcher(cause).replaceFirst(""), 200);
        return invalidLine(
                line, detail + (insideValue && valueLine < line ? ". The value began on line " + valueLine : ""));
    }

    private IllegalArgumentException payloadTooLarge() {
        return invalidLine(
                valueLine,
                "has a payload over %s, the limit of kind \"%s\". Enqueue a reference, or raise maxPayloadBytes on the kind"
                        .formatted(Formats.size(kind.maxPayloadBytes()), kind.name()));
    }

    private static IllegalArgumentException ambiguous(int line) {
        return invalidLine(
                line,
                "begins an array, which could be one payload or a list of them. Set the option \"arrays\" to whole or each");
    }

    private static int line(JsonParser in) {
        return in.currentTokenLocation().getLineNr();
    }

    private static IllegalArgumentException invalidLine(int line, String problem) {
        return new IllegalArgumentException("Line %s %s. Nothing was enqueued.".formatted(line, problem));
    }
}
