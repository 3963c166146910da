package dev.cordon.console.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lets each form act once. A form is identified by its address, its fields, and the {@link #PAGE_TOKEN} of the page that
 * showed it.
 */
public final class SentForms {
    /** The name of a field that is new each time a page is opened. */
    public static final String PAGE_TOKEN = "cordon-page";

    private static final int MAX_FORMS = 10_000;
    private static final int MAX_RESPONSES = 16;

    private final Duration repeatResponseFor;
    private final Set<String> sent = new LinkedHashSet<>();
    private final Map<String, CompletableFuture<Answer>> answers = new LinkedHashMap<>();

    private record Answer(DashboardResponse response, long at) {}

    /** @param repeatResponseFor how long a repeat counts as a double click, whose browser shows only the second response */
    public SentForms(Duration repeatResponseFor) {
        this.repeatResponseFor = repeatResponseFor;
    }

    /** Runs the action, unless the form was sent before. Returns its response, or nothing for a late repeat. */
    public Optional<DashboardResponse> once(DashboardRequest request, Supplier<DashboardResponse> action) {
        String form = digest(request);
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        CompletableFuture<Answer> earlier;
        boolean first;
        synchronized (this) {
            first = sent.add(form);
            earlier = first ? answers.put(form, answer) : answers.get(form);
            removeOldest(sent, MAX_FORMS);
            removeOldest(answers.keySet(), MAX_RESPONSES);
        }
        if (!first) {
            return Optional.ofNullable(earlier)
                    .map(CompletableFuture::join)
                    .filter(given -> System.nanoTime() - given.at() < repeatResponseFor.toNanos())
                    .map(Answer::response);
        }
        try {
            DashboardResponse response = action.get();
            answer.complete(new Answer(response, System.nanoTime()));
            return Optional.of(response);
        } catch (RuntimeException | Error e) {
            answer.completeExceptionally(e);
            throw e;
        }
    }

    private static void removeOldest(Set<String> forms, int max) {
        if (forms.size() > max) {
            forms.remove(forms.iterator().next());
        }
    }

    private static String digest(DashboardRequest request) {
        Map<String, String> fields = new TreeMap<>(request.fields());
        // The host application's token may differ each time that a page is refreshed.
        fields.keySet().removeAll(request.hiddenFields().keySet());
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Stream.concat(
                            Stream.of(request.path(), request.required(PAGE_TOKEN)),
                            fields.entrySet().stream().flatMap(field -> Stream.of(field.getKey(), field.getValue())))
                    .forEach(text -> digest.update((text.length() + ":" + text).getBytes(UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }
}
