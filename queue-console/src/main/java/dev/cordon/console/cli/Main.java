package dev.cordon.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.logging.LogManager;

/** What {@code java -jar cordon.jar} runs. */
public final class Main {
    private Main() {}

    @SuppressWarnings(
            "SystemConsoleNull") // Where there is always a console, a prompt reads the end of the input as no.
    public static void main(String[] arguments) {
        // The driver logs a URL that it cannot parse, password and all.
        LogManager.getLogManager().reset();
        System.setProperty(
                "org.slf4j.simpleLogger.defaultLogLevel",
                System.getProperty("org.slf4j.simpleLogger.defaultLogLevel", "error"));
        // Without these the JDK's server delays small answers, and waits for ever for a request that has begun.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        Terminal terminal = new Terminal(
                System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), System.console() != null);
        int status = Cordon.ERROR;
        try {
            status = Cordon.run(terminal, System.getenv(), arguments);
        } catch (Error e) {
            // The JVM would exit with 1, which says that the queue was looked at.
            terminal.warn("cordon: " + e);
        }
        System.exit(status);
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8));
    }
}
