package dev.cordon.worker.run;

import dev.cordon.PermanentFailure;
import dev.cordon.SizeCapExceededException;
import dev.cordon.Snooze;
import dev.cordon.TaskEvent;
import dev.cordon.sandbox.SandboxCrashException;
import dev.cordon.sandbox.SandboxUnavailableException;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.SplitTrace;
import dev.cordon.util.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Inspects and describes the exceptions of handlers, which may be huge, circular or unprintable. */
public final class Throwables {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_CAUSES_SHOWN = 4;
    private static final int MAX_FRAMES = 50;
    private static final int MAX_MESSAGE = 1000;
    private static final int MAX_FRAME_LENGTH = 250;
    private static final int MAX_OUTPUT = 4000;
    private static final int MAX_CACHED = 64;

    private static final Map<List<List<StackTraceElement>>, String> formattedFrames = new ConcurrentHashMap<>();

    private Throwables() {}

    /** Returns the first cause in the chain that asks for something other than a retry. */
    public static @Nullable Throwable nonRetryCause(Throwable thrown) {
        return chain(thrown).stream()
                .filter(cause -> cause instanceof PermanentFailure
                        || cause instanceof SizeCapExceededException
                        || cause instanceof Snooze
                        || cause instanceof SandboxCrashException
                        || cause instanceof SandboxUnavailableException)
                .findFirst()
                .orElse(null);
    }

    /**
     * Describes a failure by one of its causes. If the chain is long, the trace keeps the first causes and the root.
     */
    public static NewEvent describe(String prefix, Throwable mainCause, Throwable thrown) {
        List<Throwable> chain = chain(thrown);
        if (chain.size() > MAX_CAUSES_SHOWN) {
            chain.subList(MAX_CAUSES_SHOWN - 1, chain.size() - 1).clear();
        }
        String messages = chain.stream().map(Throwables::summary).collect(Collectors.joining("\nCaused by: "));
        return new NewEvent(
                TaskEvent.Type.FAILED, prefix + summary(mainCause), new SplitTrace(sharedFrames(chain), messages));
    }

    static NewEvent describe(SandboxCrashException crash) {
        String message = sentence(crash);
        return crash.output().isBlank()
                ? new NewEvent(TaskEvent.Type.INTERRUPTED, message)
                : new NewEvent(
                        TaskEvent.Type.INTERRUPTED,
                        message,
                        message + "\nIts last output:\n" + Printable.lastLines(crash.output(), MAX_OUTPUT));
    }

    static NewEvent describe(SandboxUnavailableException unavailable) {
        return new NewEvent(TaskEvent.Type.POSTPONED, sentence(unavailable));
    }

    private static String sentence(Throwable own) {
        return Printable.line(String.valueOf(own.getMessage()), MAX_MESSAGE);
    }

    /** Returns one string for equal frames, so that a storm of failures formats and hashes them once. */
    private static String sharedFrames(List<Throwable> chain) {
        List<List<StackTraceElement>> causes = new ArrayList<>();
        for (Throwable cause : chain) {
            StackTraceElement[] frames = cause.getStackTrace();
            causes.add(List.of(Arrays.copyOf(frames, Math.min(frames.length, MAX_FRAMES))));
        }
        if (formattedFrames.size() >= MAX_CACHED) {
            formattedFrames.clear();
        }
        return formattedFrames.computeIfAbsent(
                causes,
                unused -> causes.stream()
                        .map(cause -> frames(cause.toArray(StackTraceElement[]::new)))
                        .collect(Collectors.joining("\n")));
    }

    /** Keeps both ends of a deep stack, since a thread that is stuck in a library has the handler's frames at the far end. */
    static String innerAndOuterFrames(StackTraceElement[] frames) {
        int half = MAX_FRAMES / 2;
        return frames.length <= MAX_FRAMES
                ? frames(frames)
                : frames(Arrays.copyOf(frames, half)) + "\n    ..."
                        + frames(Arrays.copyOfRange(frames, frames.length - half, frames.length));
    }

    private static String frames(StackTraceElement[] frames) {
        return Arrays.stream(frames)
                .limit(MAX_FRAMES)
                .map(frame -> SplitTrace.FRAME_PREFIX + Printable.line(frame.toString(), MAX_FRAME_LENGTH))
                .collect(Collectors.joining());
    }

    private static String summary(Throwable thrown) {
        String message = thrown.getMessage();
        return thrown.getClass().getName() + (message == null ? "" : ": " + Printable.line(message, MAX_MESSAGE));
    }

    private static List<Throwable> chain(Throwable thrown) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = thrown; cause != null && chain.size() < MAX_DEPTH; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }
}
