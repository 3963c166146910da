package dev.cordon.console.desk;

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
import java.io.ByteArrayOutputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** Reads payloads from JSON or JSON Lines. It refuses the whole input for one fault, and names the line. */
public final class PayloadReader {
    private static final int MAX_TASKS = 1_000_000;
    private static final long MAX_BYTES = 256L << 20;

    /** What Jackson adds for programmers: where in its source, and which of its features would allow the input. */
    private static final Pattern JARGON = Pattern.compile(
            "(?s)(\\s*\\((start marker|for \\w+ starting|not recognized as one since|consider enabling)|: enable `|, from `|\\s+at \\[Source).*");

    /** What an array stands for, at the top of the input. */
    public enum ArrayMode {
        /** A list of tasks, if it is all that there is and holds objects. Anything else could be meant either way. */
        GUESS,
        EACH,
        WHOLE
    }

    private final TaskKind<?> kind;
    private final LongConsumer progress;
    private final List<RawPayload> payloads = new ArrayList<>();
    private long bytes;
    private int valueLine = 1;

    private PayloadReader(TaskKind<?> kind, LongConsumer progress) {
        this.kind = kind;
        this.progress = progress;
    }

    /**
     * Reads to the end of the input, and closes it.
     *
     * @param progress told how many have been read
     * @throws IllegalArgumentException if the input is malformed, empty or too large
     */
    public static List<RawPayload> read(InputStream input, TaskKind<?> kind, ArrayMode arrays, LongConsumer progress)
            throws IOException {
        PayloadReader reader = new PayloadReader(kind, progress);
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
        if (reader.payloads.isEmpty()) {
            throw new IllegalArgumentException(
                    "The input holds no payload. Give JSON, or JSON Lines with one payload a line.");
        }
        return reader.payloads;
    }

    private void readAll(JsonParser in, ArrayMode arrays) throws IOException {
        try {
            int lastLine = 0;
            while (in.nextToken() != null) {
                valueLine = line(in);
                if (valueLine == lastLine) {
                    throw refusal(valueLine, "holds a second value. Put each payload on a line of its own");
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
        boolean first = payloads.isEmpty();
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
            throw refusal(valueLine, "holds null, which is no payload. Write {} for an empty one");
        }
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (JsonGenerator out = JsonText.FACTORY.createGenerator(buffer)) {
            JsonText.copy(in, out, () -> {
                if (buffer.size() + out.getOutputBuffered() > kind.maxPayloadBytes()) {
                    throw overCap();
                }
            });
        }
        bytes += buffer.size();
        if (payloads.size() == MAX_TASKS || bytes > MAX_BYTES) {
            throw refusal(
                    valueLine,
                    "is past the limit of %s and %s at once. Split the input"
                            .formatted(Words.count(MAX_TASKS, "task"), Words.size(MAX_BYTES)));
        }
        payloads.add(RawPayload.of(buffer.toByteArray()));
        progress.accept(payloads.size());
    }

    private IllegalArgumentException malformed(JsonParser in, IOException failure) {
        String cause = String.valueOf(
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.getMessage());
        if (failure instanceof StreamConstraintsException && cause.startsWith("String value length")) {
            return overCap();
        }
        boolean open = !in.getParsingContext().inRoot();
        if (open && cause.startsWith("Unexpected end-of-input")) {
            return refusal(valueLine, "begins a value that the input ends inside of");
        }
        int line = in.currentLocation().getLineNr();
        String detail = cause.startsWith("Invalid UTF")
                ? "is not valid UTF-8. Save the file as UTF-8"
                : "is not valid JSON: " + Words.line(JARGON.matcher(cause).replaceFirst(""), 200);
        return refusal(line, detail + (open && valueLine < line ? ". The value began on line " + valueLine : ""));
    }

    private IllegalArgumentException overCap() {
        return refusal(
                valueLine,
                "holds a payload over %s, the limit of kind \"%s\". Enqueue a reference, or raise maxPayloadBytes on the kind"
                        .formatted(Words.size(kind.maxPayloadBytes()), kind.name()));
    }

    private static IllegalArgumentException ambiguous(int line) {
        return refusal(
                line,
                "begins an array, which could be one payload or a list of them. Set the option \"arrays\" to whole or each");
    }

    private static int line(JsonParser in) {
        return in.currentTokenLocation().getLineNr();
    }

    private static IllegalArgumentException refusal(int line, String fault) {
        return new IllegalArgumentException("Line %s %s. Nothing was enqueued.".formatted(line, fault));
    }
}
