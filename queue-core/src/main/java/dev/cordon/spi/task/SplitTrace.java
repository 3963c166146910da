package dev.cordon.spi.task;

import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;

/**
 * A stack trace in two parts: its frames, which many failures have in common, and its other lines, which may have a
 * task's own values in them.
 *
 * @param frames the trace with every line that is not a frame left empty
 * @param messages the lines that are not frames. The first line of a trace is always one of them.
 */
public record SplitTrace(String frames, String messages) {
    /** What comes before each frame in a trace. */
    public static final String FRAME_PREFIX = "\n    at ";

    public static SplitTrace of(String trace) {
        StringBuilder frames = new StringBuilder(trace.length());
        int end = endOfLine(trace, 0);
        StringBuilder messages = new StringBuilder().append(trace, 0, end);
        while (end < trace.length()) {
            int start = end;
            end = endOfLine(trace, start + 1);
            String line = trace.substring(start, end);
            if (line.startsWith(FRAME_PREFIX)) {
                frames.append(line);
            } else {
                frames.append('\n');
                messages.append(line);
            }
        }
        return new SplitTrace(frames.toString(), messages.toString());
    }

    /** Returns exactly the trace that was split. */
    public String join() {
        Iterator<String> nextMessage = List.of(messages.split("\n", -1)).iterator();
        StringJoiner trace = new StringJoiner("\n");
        for (String line : frames.split("\n", -1)) {
            trace.add(line.isEmpty() ? nextMessage.next() : line);
        }
        return trace.toString();
    }

    private static int endOfLine(String text, int from) {
        int end = text.indexOf('\n', from);
        return end < 0 ? text.length() : end;
    }
}
