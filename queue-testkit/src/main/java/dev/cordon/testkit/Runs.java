package dev.cordon.testkit;

import dev.cordon.TaskKind;
import dev.cordon.sandbox.SandboxCrashException;
import dev.cordon.testkit.queue.RunScripts;
import dev.cordon.testkit.queue.RunSelector;
import dev.cordon.testkit.queue.ScriptedFault;
import dev.cordon.util.Require;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Some of the runs of a kind, from now on, and what happens to them. It is immutable: narrow it, then end with a
 * duration or a fault. A run can have one of each, and the script that was given last wins.
 *
 * <pre>{@code
 * test.runsOf(FETCH).take(ofSeconds(10));
 * test.runsOf(FETCH).matching(fetch -> fetch.url().endsWith("/huge")).crash();
 * }</pre>
 */
public final class Runs<T> {
    private final RunScripts scripts;
    private final RunSelector<T> selector;

    Runs(RunScripts scripts, TaskKind<T> kind) {
        this(scripts, new RunSelector<>(kind, payload -> true, 1, Long.MAX_VALUE));
    }

    private Runs(RunScripts scripts, RunSelector<T> selector) {
        this.scripts = scripts;
        this.selector = selector;
    }

    public Runs<T> matching(Predicate<? super T> payload) {
        return new Runs<>(scripts, selector.matching(payload));
    }

    /** Only the nth of those that match, counted from 1. */
    public Runs<T> nth(int n) {
        return new Runs<>(scripts, selector.between(Require.between("n", n, 1, Integer.MAX_VALUE), n));
    }

    /** Only the first few of those that match. */
    public Runs<T> first(int count) {
        return new Runs<>(scripts, selector.between(1, Require.between("count", count, 1, Integer.MAX_VALUE)));
    }

    /**
     * Makes each occupy its slot for this long, so that runs overlap. The handler is called, or the fault occurs, at the end.
     * A run that is cut off or told to stop before then never reaches its handler.
     */
    public void take(Duration duration) {
        Require.atLeast("The duration", duration, Duration.ZERO);
        take(payload -> duration);
    }

    /** The same, for as long as each one's payload says. */
    public void take(Function<? super T, Duration> duration) {
        scripts.addDuration(
                selector, payload -> Require.atLeast("The duration", duration.apply(payload), Duration.ZERO));
    }

    /** Kills the worker in place of calling the handler. */
    public void crash() {
        scripts.addFault(selector, ScriptedFault.Simple.CRASH);
    }

    /** Calls the handler, and kills the worker before it can record the outcome. The handler must be safe to run again. */
    public void crashAfterWork() {
        scripts.addFault(selector, ScriptedFault.Simple.CRASH_AFTER_WORK);
    }

    /** Throws this in place of calling the handler. */
    public void fail(Exception thrown) {
        scripts.addFault(selector, new ScriptedFault.Fail(Objects.requireNonNull(thrown, "thrown")));
    }

    /** Blocks until it is told to stop, as by its kind's timeout. */
    public void hang() {
        scripts.addFault(selector, ScriptedFault.Simple.HANG);
    }

    /** Never returns, even when it is told to stop, like a regular expression that backtracks. Only the death of its worker ends it. */
    public void ignoreStop() {
        scripts.addFault(selector, ScriptedFault.Simple.IGNORE_STOP);
    }

    /** Ends it as if the handler had called a sandbox, whose child JVM ran out of memory. The handler is not called. */
    public void crashInSandbox() {
        fail(new SandboxCrashException(
                SandboxCrashException.Reason.OUT_OF_MEMORY, "A scripted call ran out of memory in a sandbox.", ""));
    }

    /** Cancels earlier faults, as a fix would. */
    public void runNormally() {
        scripts.addFault(selector, ScriptedFault.Simple.NONE);
    }
}
