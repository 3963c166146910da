package dev.cordon.spring.config;

import java.time.DateTimeException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A mistake in how the application has set Cordon up. */
public final class SetupException extends IllegalStateException {
    private final String problem;
    private final String action;

    public SetupException(String problem, String action) {
        this(problem, action, null);
    }

    public SetupException(String problem, String action, @Nullable Throwable cause) {
        super(problem + " " + action, cause);
        this.problem = problem;
        this.action = action;
    }

    /** Runs the work. If that finds a value invalid, the error names the value's origin. */
    public static <T> T checking(String origin, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new SetupException(origin + " is not valid: " + e.getMessage(), "Correct " + origin + ".", e);
        }
    }

    /** Has Boot print the problem and the action to take in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<SetupException> {
        @Override
        protected FailureAnalysis analyze(Throwable root, SetupException cause) {
            return new FailureAnalysis(cause.problem, cause.action, cause);
        }
    }
}
