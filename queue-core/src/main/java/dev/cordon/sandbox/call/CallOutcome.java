package dev.cordon.sandbox.call;

import org.jspecify.annotations.Nullable;

/** How a call ended in a child that is still alive. */
public sealed interface CallOutcome {
    record Returned(@Nullable Object result) implements CallOutcome {}

    /** The function threw, or a value was refused. */
    record Threw(Throwable thrown) implements CallOutcome {
        /** After an error, a class may have failed to initialise, or an update may have stopped half way. */
        public boolean isError() {
            return ThrowableCodec.find(Error.class, thrown) != null;
        }
    }

    /** The child cannot load the function. */
    record NotFound(String cause) implements CallOutcome {}
}
