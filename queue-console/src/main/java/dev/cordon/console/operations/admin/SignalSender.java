package dev.cordon.console.operations.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.cordon.RawPayload;
import dev.cordon.Signal;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WaitingFor;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.JsonText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** Sends a signal whose value a person has typed. */
public final class SignalSender {
    private static final JsonFactory LENIENT = JsonText.FACTORY
            .rebuild()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private SignalSender() {}

    /** A task that has failed keeps a signal for its retry. */
    public static boolean canReceive(TaskStatus task) {
        return task.state() != TaskState.SUCCEEDED && task.state() != TaskState.CANCELLED;
    }

    /**
     * Returns a message that says what was sent.
     *
     * @param typed JSON, or plain words for a string, or nothing for an empty object
     * @throws IllegalArgumentException if nothing was sent
     */
    public static String send(WorkQueue queue, long taskId, String name, String typed) {
        Signal<RawPayload> signal = Signal.of(name.strip(), RawPayload.class);
        String json = json(typed.strip());
        TaskStatus task = queue.find(taskId).orElseThrow(() -> NotFoundException.task(taskId));
        try {
            if (!queue.signal(taskId, signal, RawPayload.of(json.getBytes(UTF_8)))) {
                throw new SignalRefusedException(
                        "Task %s has succeeded or was cancelled, so it takes no signal.".formatted(taskId));
            }
        } catch (IllegalStateException tooManyUnread) {
            throw new SignalRefusedException(String.valueOf(tooManyUnread.getMessage()));
        }
        List<String> awaited = task.waitingFor().map(WaitingFor::signals).orElse(List.of());
        String sent = "Sent signal \"%s\" to task %s, with the value %s."
                .formatted(signal, taskId, Formats.oneLine(json, 80));
        if (awaited.contains(signal.name())) {
            return sent;
        }
        return sent
                + (awaited.isEmpty()
                        ? " It is kept until the task reads it."
                        : " The task still waits for \"%s\".".formatted(String.join("\" or \"", awaited)));
    }

    private static String json(String typed) {
        if (typed.isEmpty()) {
            return "{}";
        }
        if (typed.equals("null")) {
            throw new IllegalArgumentException("The value of a signal cannot be null. Write {} for an empty one.");
        }
        StringWriter json = new StringWriter();
        try (JsonParser in = LENIENT.createParser(typed);
                JsonGenerator out = JsonText.FACTORY.createGenerator(json)) {
            if (in.nextToken() == null) {
                return asString(typed, 1);
            }
            JsonText.copy(in, out, () -> {});
            out.flush();
            return in.nextToken() == null
                    ? json.toString()
                    : asString(typed, in.currentLocation().getLineNr());
        } catch (JsonProcessingException e) {
            return asString(typed, e.getLocation() == null ? 1 : e.getLocation().getLineNr());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes text that is not JSON for a string, unless it begins as JSON does. */
    private static String asString(String typed, int badLine) {
        if ("{[\"'".indexOf(typed.charAt(0)) >= 0) {
            throw new IllegalArgumentException(
                    "Line %s of the value is not valid JSON. Give one value, and check its quotes, commas and brackets. Nothing was sent."
                            .formatted(badLine));
        }
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(typed)) + '"';
    }
}
