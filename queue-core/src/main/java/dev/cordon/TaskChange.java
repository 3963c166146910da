package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** A change to tasks as a value, to be {@linkplain TaskSelection#preview previewed} and then {@linkplain TaskSelection#apply applied}. */
public sealed interface TaskChange {
    /** The states of the tasks that it can change. */
    Set<TaskState> states();

    /** See {@link TaskSelection#release}. */
    record Release() implements TaskChange {
        @Override
        public Set<TaskState> states() {
            return EnumSet.of(TaskState.QUARANTINED);
        }
    }

    /** See {@link TaskSelection#retry}. */
    record Retry() implements TaskChange {
        @Override
        public Set<TaskState> states() {
            return EnumSet.of(TaskState.FAILED, TaskState.DELAYED);
        }
    }

    /** See {@link TaskSelection#retryFrom}. */
    record RetryFrom(String step) implements TaskChange {
        public RetryFrom {
            Require.key("Step name", step);
        }

        @Override
        public Set<TaskState> states() {
            return EnumSet.of(TaskState.FAILED, TaskState.DELAYED, TaskState.QUARANTINED);
        }
    }

    /** See {@link TaskSelection#postpone}. */
    record Postpone(Duration duration) implements TaskChange {
        public Postpone {
            Require.positive("The time to postpone by", duration);
        }

        @Override
        public Set<TaskState> states() {
            return EnumSet.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED);
        }
    }

    /** See {@link TaskSelection#cancel}. */
    record Cancel() implements TaskChange {
        @Override
        public Set<TaskState> states() {
            return EnumSet.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED, TaskState.RUNNING);
        }
    }

    /** See {@link TaskSelection#delete}. */
    record Delete() implements TaskChange {
        @Override
        public Set<TaskState> states() {
            return EnumSet.complementOf(EnumSet.of(TaskState.RUNNING));
        }
    }
}
