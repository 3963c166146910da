package dev.cordon.worker.step;

import dev.cordon.Child;
import dev.cordon.Children;
import dev.cordon.PermanentFailure;
import dev.cordon.ResultKind;
import dev.cordon.TaskState;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.step.StoredChild;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;

/** Decodes a child's result when it is asked for. */
record EndedChild(StoredChild stored, String step, Encoder encoder) implements Child {
    @Override
    public long id() {
        return stored.id();
    }

    @Override
    public String kind() {
        return stored.kind();
    }

    @Override
    public TaskState state() {
        return stored.state();
    }

    @Override
    public <R> R result(ResultKind<?, R> kind) {
        Encoder.requireKind(id(), kind(), kind.kind());
        String subject = "Child task %s of \"%s\"".formatted(id(), kind());
        if (!succeeded()) {
            throw new PermanentFailure(subject
                    + (state() == TaskState.FAILED
                            ? " has failed, and its history says why. Fix the cause, and retry both tasks."
                            : " was cancelled or deleted. To start the children again, retry this task from step %s."
                                    .formatted(Printable.quoted(step))));
        }
        if (!stored.hasResult()) {
            throw new PermanentFailure(
                    subject
                            + " has succeeded with no result. Its worker was not given the ResultKind, or an interceptor caught its exception.");
        }
        if (stored.result() == null) {
            throw new PermanentFailure(
                    "%s and the children before it have over %s of results, the limit for one step. Return references instead."
                            .formatted(subject, Units.size(Children.MAX_RESULT_BYTES)));
        }
        return encoder.decode(Encoder.Use.RESULT, kind(), stored.result(), kind.resultType());
    }

    @Override
    public String toString() {
        return "Child[id=%s, kind=%s, state=%s]".formatted(id(), kind(), state());
    }
}
