package dev.cordon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SizeCapHttpTest {
    private static final int LIMIT = 100 * 1024;
    private static final SizeCap CAP = SizeCap.of(LIMIT);
    private static final long CHUNKED = 0;

    /** Far more than socket buffers hold, so that the server can finish only if the client keeps reading. */
    private static final long ENDLESS = 1L << 30;

    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    enum Delegate {
        STRING,
        BYTE_ARRAY,
        INPUT_STREAM,
        FILE,
        LINES
    }

    private final CompletableFuture<Boolean> serverWasCutOff = new CompletableFuture<>();
    private HttpServer server;

    @TempDir
    private Path directory;

    @BeforeEach
    @SuppressWarnings("AddressSelection")
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @ParameterizedTest
    @EnumSource
    void aBodyDeclaredAsExactlyTheCapArrivesWhole(Delegate delegate) throws Exception {
        serve(text(LIMIT, LIMIT));

        assertThat(fetch(delegate)).isEqualTo("x".repeat(LIMIT));
    }

    @ParameterizedTest
    @EnumSource
    void aChunkedBodyOfExactlyTheCapArrivesWhole(Delegate delegate) throws Exception {
        serve(text(CHUNKED, LIMIT));

        assertThat(fetch(delegate)).isEqualTo("x".repeat(LIMIT));
    }

    @ParameterizedTest
    @EnumSource
    void aChunkedBodyOneByteOverFails(Delegate delegate) {
        serve(text(CHUNKED, LIMIT + 1));

        assertRefused(() -> fetch(delegate), "Content is more than 100 KiB; the limit is 100 KiB.");
    }

    @ParameterizedTest
    @EnumSource
    void anEndlessBodyIsCutOff(Delegate delegate) throws Exception {
        serve(text(CHUNKED, ENDLESS));

        assertRefused(() -> fetch(delegate), "more than 100 KiB");
        assertThat(serverWasCutOff.get(30, SECONDS)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aDeclaredExcessIsCutOffAndNeverReachesTheDelegate(Delegate delegate) throws Exception {
        serve(text(ENDLESS, ENDLESS));

        assertRefused(() -> fetch(delegate), "declared as 1024 MiB");
        assertThat(serverWasCutOff.get(30, SECONDS)).isTrue();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aDeclaredExcessIsRefusedBeforeAnyOfTheBodyIsSent() {
        serve(exchange -> {
            exchange.sendResponseHeaders(200, LIMIT + 1);
            exchange.getResponseBody().flush();
        });

        assertRefused(() -> fetch(Delegate.STRING), "declared as 102401 bytes");
    }

    @Test
    void aDelegateThatSwallowsErrorsCannotTurnTheRefusalIntoAResult() {
        serve(text(CHUNKED, LIMIT + 1));
        BodyHandler<String> lenient = response -> new Lenient();

        assertRefused(() -> send(lenient), "more than 100 KiB");
    }

    @Test
    void aBrokenDownloadFailsWithItsOwnError() {
        serve(exchange -> {
            exchange.sendResponseHeaders(200, LIMIT);
            exchange.getResponseBody().flush();
            throw new IOException("The server drops the connection");
        });

        assertThatThrownBy(() -> fetch(Delegate.STRING))
                .isInstanceOf(IOException.class)
                .hasMessageNotContaining("limit");
    }

    @Test
    void aNotModifiedResponsePassesWhateverLengthItDeclares() throws Exception {
        serve(exchange -> {
            exchange.getResponseHeaders().set("Content-Length", "22800000");
            exchange.sendResponseHeaders(304, -1);
            exchange.close();
        });

        HttpResponse<String> response = send(BodyHandlers.ofString());

        assertThat(response.headers().firstValue("Content-Length")).hasValue("22800000");
        assertThat(response.body()).isEmpty();
    }

    /** Without a server, because over HTTP/1.1 the JDK's client itself rejects these responses. */
    @ParameterizedTest
    @CsvSource({"204, 22800000", "200, plenty"})
    void aLengthThatDescribesNoBodyIsIgnored(int status, String length) {
        BodySubscriber<String> subscriber = subscriberFor(status, length);

        try (var noBody = new SubmissionPublisher<List<ByteBuffer>>(Runnable::run, 1)) {
            noBody.subscribe(subscriber);
        }

        assertThat(subscriber.getBody()).isCompletedWithValue("");
    }

    /** The order in which the JDK's client may signal over HTTP/2, which the server here does not speak. */
    @ParameterizedTest
    @ValueSource(strings = {"unknown", "22800000"})
    void aClientThatListensLateHearsTheRefusalBeforeTheCancellation(String length) {
        List<String> events = new CopyOnWriteArrayList<>();
        BodySubscriber<String> subscriber = subscriberFor(200, length);

        overflow(subscriber, () -> events.add("cancelled"));
        subscriber.getBody().whenComplete((body, failure) -> events.add("refused"));

        assertThat(events).containsExactly("refused", "cancelled");
        assertRefused(subscriber.getBody().toCompletableFuture()::join, "the limit is 100 KiB");
    }

    @Test
    void aDownloadIsCancelledEvenIfNobodyListens() {
        var cancelled = new CompletableFuture<Boolean>();

        overflow(subscriberFor(200, "unknown"), () -> cancelled.complete(true));

        assertThat(cancelled).succeedsWithin(30, SECONDS);
    }

    @Test
    void aGzipBombIsCappedAfterDecompression() throws Exception {
        var bomb = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bomb)) {
            gzip.write(new byte[200 * LIMIT]);
        }
        assertThat(bomb.size()).isLessThan(LIMIT);
        serve(exchange -> {
            exchange.sendResponseHeaders(200, bomb.size());
            bomb.writeTo(exchange.getResponseBody());
            exchange.close();
        });

        try (InputStream in = CAP.stream(
                new GZIPInputStream(send(BodyHandlers.ofInputStream()).body()))) {
            assertRefused(in::readAllBytes, "more than 100 KiB");
        }
    }

    private static void assertRefused(ThrowingCallable download, String message) {
        assertThat(Stream.iterate(catchThrowable(download), Objects::nonNull, Throwable::getCause))
                .anySatisfy(cause -> assertThat(cause)
                        .isInstanceOf(SizeCapExceededException.class)
                        .hasMessageContaining(message));
    }

    private static BodySubscriber<String> subscriberFor(int status, String length) {
        var headers = HttpHeaders.of(Map.of("Content-Length", List.of(length)), (name, value) -> true);
        return CAP.body(BodyHandlers.ofString()).apply(new Response(status, headers, HttpClient.Version.HTTP_2));
    }

    private static void overflow(BodySubscriber<?> subscriber, Runnable onCancel) {
        subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {}

            @Override
            public void cancel() {
                onCancel.run();
            }
        });
        subscriber.onNext(List.of(ByteBuffer.allocate(LIMIT + 1)));
    }

    private void serve(HttpHandler handler) {
        server.createContext("/", handler);
    }

    private HttpHandler text(long declaredLength, long length) {
        byte[] block = "x".repeat(8192).getBytes(UTF_8);
        return exchange -> {
            exchange.sendResponseHeaders(200, declaredLength);
            try (var out = exchange.getResponseBody()) {
                for (long left = length; left > 0; left -= block.length) {
                    out.write(block, 0, (int) Math.min(left, block.length));
                }
            } catch (IOException e) {
                serverWasCutOff.complete(true);
            }
            serverWasCutOff.complete(false);
        };
    }

    private String fetch(Delegate delegate) throws Exception {
        // The streams are left open, so that it is the cap that cuts the server off.
        return switch (delegate) {
            case STRING -> send(BodyHandlers.ofString()).body();
            case BYTE_ARRAY -> new String(send(BodyHandlers.ofByteArray()).body(), UTF_8);
            case INPUT_STREAM ->
                new String(send(BodyHandlers.ofInputStream()).body().readAllBytes(), UTF_8);
            case FILE ->
                Files.readString(
                        send(BodyHandlers.ofFile(directory.resolve("body"))).body());
            case LINES -> send(BodyHandlers.ofLines()).body().collect(joining());
        };
    }

    private <T> HttpResponse<T> send(BodyHandler<T> delegate) throws Exception {
        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
        return CLIENT.send(HttpRequest.newBuilder(address).build(), CAP.body(delegate));
    }

    private record Response(int statusCode, HttpHeaders headers, HttpClient.Version version) implements ResponseInfo {}

    /** Answers an error with whatever has arrived. */
    private static final class Lenient implements BodySubscriber<String> {
        private final BodySubscriber<String> text = BodySubscribers.ofString(UTF_8);

        @Override
        public CompletionStage<String> getBody() {
            return text.getBody();
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            text.onSubscribe(subscription);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            text.onNext(buffers);
        }

        @Override
        public void onError(Throwable failure) {
            text.onComplete();
        }

        @Override
        public void onComplete() {
            text.onComplete();
        }
    }
}
