package dev.cordon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a process's state from the system. Unlike {@link ProcessHandle}, it tells stopped and dead ones from live ones.
 */
final class ProcessTable {
    private ProcessTable() {}

    static boolean isStopped(long pid) throws IOException {
        return state(pid).startsWith("T");
    }

    /** An orphan stays a zombie for good in a container whose first process does not reap. */
    static boolean hasEnded(long pid) throws IOException {
        return ProcessHandle.of(pid).isEmpty() || state(pid).startsWith("Z");
    }

    private static String state(long pid) throws IOException {
        if (!Files.isDirectory(Path.of("/proc/self"))) {
            Process ps = new ProcessBuilder("ps", "-o", "stat=", "-p", Long.toString(pid)).start();
            return new String(ps.getInputStream().readAllBytes(), UTF_8).strip();
        }
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
            return stat.substring(stat.lastIndexOf(')') + 2);
        } catch (IOException gone) {
            return "";
        }
    }
}
