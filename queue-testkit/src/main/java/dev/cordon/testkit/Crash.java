package dev.cordon.testkit;

import dev.cordon.testkit.stage.StageProcess;
import java.util.function.Supplier;

/**
 * The death of a worker's process, in a {@link TestQueue}.
 *
 * <pre>{@code
 * test.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();
 * }</pre>
 */
public final class Crash extends Error {
    /** The process whose handler this thread is in. */
    private static final ThreadLocal<StageProcess> process = new ThreadLocal<>();

    private Crash() {
        super("Crash.now() was called. It kills only the workers of a TestQueue; to any other this is a failure.");
    }

    /**
     * Kills the process that runs this handler, as a full heap or {@code kill -9} would. No failure is recorded, all the
     * tasks that it holds are interrupted, and a new worker starts a second later. Catching what this throws changes none
     * of that.
     *
     * @return never; the type lets a method say {@code throw Crash.now()}
     */
    public static Crash now() {
        StageProcess current = process.get();
        if (current != null) {
            current.kill();
        }
        throw new Crash();
    }

    static <T> T armed(StageProcess victim, Supplier<T> handler) {
        process.set(victim);
        try {
            return handler.get();
        } finally {
            process.remove();
        }
    }

    /** Keeps a {@code catch} or {@code finally} block from doing what a dead process could not. */
    static void throwIfCrashed() {
        StageProcess current = process.get();
        if (current != null && current.isDead()) {
            throw new Crash();
        }
    }
}
