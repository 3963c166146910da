package dev.cordon.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.console.cli.output.Terminal;
import dev.cordon.console.cli.shared.ExitStatus;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.logging.LogManager;

/** The entry point of {@code cordon.jar}. */
public final class Main {
    private Main() {}

    @SuppressWarnings(
            "SystemConsoleNull") // Where there is always a console, a prompt reads the end of the input as no.
    public static void main(String[] arguments) {
        // The driver logs a URL that it cannot parse, including its password.
        LogManager.getLogManager().reset();
        System.setProperty(
                "org.slf4j.simpleLogger.defaultLogLevel",
                System.getProperty("org.slf4j.simpleLogger.defaultLogLevel", "error"));
        // Without these the JDK's server delays small responses, and never times out an incomplete request.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        Terminal terminal = new Terminal(
                System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), System.console() != null);
        int status = ExitStatus.ERROR;
        try {
            status = CommandRunner.run(terminal, System.getenv(), arguments);
        } catch (Error e) {
            // The JVM would exit with 1, which would mean that the command ran and found a problem.
            terminal.warn("cordon: " + e);
        }
        System.exit(status);
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8));
    }
}
