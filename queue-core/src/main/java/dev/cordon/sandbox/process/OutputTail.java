package dev.cordon.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.util.Printable;
import java.io.IOException;
import java.io.InputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the end of what a child prints, and logs all of it at debug level. */
final class OutputTail {
    private static final Logger log = LoggerFactory.getLogger("dev.cordon.sandbox.output");
    private static final int KEPT = 64 * 1024;
    private static final int CHUNK = 8 * 1024;

    private final byte[] ring = new byte[KEPT];
    private long total;

    /** Returns when the output ends. */
    void readFrom(Process child) {
        byte[] chunk = new byte[CHUNK];
        try (InputStream output = child.getInputStream()) {
            for (int length = output.read(chunk); length >= 0; length = output.read(chunk)) {
                add(chunk, length);
                if (log.isDebugEnabled()) {
                    new String(chunk, 0, length, UTF_8)
                            .lines()
                            .forEach(line -> log.debug("Child {}: {}", child.pid(), Printable.line(line, CHUNK)));
                }
            }
        } catch (IOException e) {
            // A broken pipe means the same as a closed one.
        }
    }

    private synchronized void add(byte[] chunk, int length) {
        int start = (int) (total % KEPT);
        int beforeEnd = Math.min(length, KEPT - start);
        System.arraycopy(chunk, 0, ring, start, beforeEnd);
        System.arraycopy(chunk, beforeEnd, ring, 0, length - beforeEnd);
        total += length;
    }

    synchronized String text() {
        byte[] tail = new byte[(int) Math.min(total, KEPT)];
        for (int index = 0; index < tail.length; index++) {
            tail[index] = ring[(int) ((total - tail.length + index) % KEPT)];
        }
        return new String(tail, UTF_8);
    }
}
