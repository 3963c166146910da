package dev.cordon.it.fault.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The executable jar of {@code UploadsApplication}, running on loopback. Nothing restarts it. */
public final class UploadsProcess {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Pattern STARTED =
            Pattern.compile("started on port (\\d+).*Started UploadsApplication", Pattern.DOTALL);

    private final HttpClient http = HttpClient.newHttpClient();
    private final Process process;
    private final URI address;

    /** Returns when it serves requests. The system property {@code drill.application} names the jar. */
    public UploadsProcess(DrillEnvironment env, String jdbcUrl) throws IOException {
        Path folder = Files.createDirectories(env.directory.resolve("uploads"));
        Path log = env.directory.resolve("application.log");
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-jar",
                        Objects.requireNonNull(System.getProperty("drill.application"), "drill.application"),
                        "--server.port=0",
                        "--spring.datasource.url=" + jdbcUrl,
                        "--uploads.folder=" + folder)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        env.closing(() -> process.destroyForcibly().waitFor());
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        env.waitUntil(
                "the application has started",
                () -> !process.isAlive()
                        || STARTED.matcher(Files.readString(log)).find());
        Matcher started = STARTED.matcher(Files.readString(log));
        assertThat(started.find()).as("the application started; see " + log).isTrue();
        address = URI.create("http://127.0.0.1:" + started.group(1));
    }

    /** Returns the id of its task. */
    public long upload(UploadSample sample) throws IOException, InterruptedException {
        return Long.parseLong(send(HttpRequest.newBuilder(address.resolve("/uploads/" + sample.kind()))
                .header("Content-Type", "application/octet-stream")
                .POST(HttpRequest.BodyPublishers.ofByteArray(sample.bytes()))));
    }

    public String get(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(address.resolve(path)));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGTERM, and checks that the application ends and leaves no child. */
    public void terminate() throws InterruptedException {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroy();
        assertThat(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                .as("the application ended")
                .isTrue();
        assertThat(children).as("its children").isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }

    /** Any status but 200 is a failure. */
    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response =
                http.send(request.timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(response + ": " + response.body());
        }
        return response.body();
    }
}
