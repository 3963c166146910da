package dev.cordon.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** What this JVM logs until it is closed. The text still reaches standard error. */
public final class LogCapture implements AutoCloseable {
    private final PrintStream original = System.err;
    private final ByteArrayOutputStream copy = new ByteArrayOutputStream() {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            original.write(bytes, offset, length);
        }
    };

    public LogCapture() {
        System.setErr(new PrintStream(copy, true, UTF_8));
    }

    public String text() {
        return copy.toString(UTF_8);
    }

    @Override
    public void close() {
        System.setErr(original);
    }
}
