package dev.cordon.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.cordon.benchmarks.agent.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Sends commands to the process of an {@link dev.cordon.benchmarks.agent.Agent}, which lists the commands. */
public final class AgentProcess implements AutoCloseable {
    private final LibraryId library;
    private final Process process;
    private final PrintStream commands;
    private final BufferedReader answers;

    AgentProcess(LibraryId library, Process process) {
        this.library = library;
        this.process = process;
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        answers = process.inputReader(UTF_8);
    }

    /** Runs a command, and returns the numbers of its answer. */
    public long[] call(Object... words) {
        send(words);
        return receive();
    }

    /** Runs a command that answers with one number. */
    public long number(Object... words) {
        return call(words)[0];
    }

    /** Sends a record as JSON. */
    void send(Object... words) {
        commands.println(Arrays.stream(words)
                .map(word -> word instanceof Record value ? Json.write(value) : String.valueOf(word))
                .collect(joining(" ")));
    }

    long[] receive() {
        try {
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                if (line.startsWith("=")) {
                    return Arrays.stream(line.split(" "))
                            .skip(1)
                            .mapToLong(Long::parseLong)
                            .toArray();
                }
                System.err.println(line); // From the JVM itself, or a profiler.
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("A process of %s ended early; its output is above.".formatted(library.label()));
    }

    /** Lets it exit by itself first, so that a profiler can write its file. */
    @Override
    public void close() {
        commands.close();
        process.onExit()
                .completeOnTimeout(process, 10, SECONDS)
                .join()
                .destroyForcibly()
                .onExit()
                .join();
    }
}
