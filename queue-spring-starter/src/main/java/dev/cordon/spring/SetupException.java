package dev.cordon.spring;

import java.time.DateTimeException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A mistake in how the application has set Cordon up. */
final class SetupException extends IllegalStateException {
    private final String problem;
    private final String cure;

    SetupException(String problem, String cure) {
        this(problem, cure, null);
    }

    SetupException(String problem, String cure, @Nullable Throwable cause) {
        super(problem + " " + cure, cause);
        this.problem = problem;
        this.cure = cure;
    }

    /** Says where a value came from, if the work refuses it. */
    static <T> T checking(String origin, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new SetupException(origin + " is not valid: " + e.getMessage(), "Correct " + origin + ".", e);
        }
    }

    /** Has Boot print the problem and the cure in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<SetupException> {
        @Override
        protected FailureAnalysis analyze(Throwable root, SetupException cause) {
            return new FailureAnalysis(cause.problem, cause.cure, cause);
        }
    }
}
