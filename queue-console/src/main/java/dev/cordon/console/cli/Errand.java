package dev.cordon.console.cli;

import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Errands;
import dev.cordon.console.desk.Pausable;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** A change to one queue, kind, schedule or batch. */
abstract class Errand extends QueueCommand {
    Errand(Cordon cordon) {
        super(cordon);
    }

    /** Returns what came of it. */
    abstract String perform(WorkQueue queue);

    @Override
    final int run(WorkQueue queue) {
        return tell(perform(queue));
    }

    abstract static class Toggle extends Errand {
        private final boolean paused;

        @Parameters(index = "0", paramLabel = "queue|kind|schedule")
        private Pausable what = Pausable.QUEUE;

        @Parameters(index = "1", paramLabel = "NAME")
        private String name = "";

        Toggle(Cordon cordon, boolean paused) {
            super(cordon);
            this.paused = paused;
        }

        @Override
        final String perform(WorkQueue queue) {
            return what.set(queue, name, paused);
        }
    }

    @Command(name = "pause", description = "Pause a queue, a kind or a schedule, on every worker.")
    static final class Pause extends Toggle {
        Pause(Cordon cordon) {
            super(cordon, true);
        }
    }

    @Command(name = "resume", description = "Lift a pause.")
    static final class Resume extends Toggle {
        Resume(Cordon cordon) {
            super(cordon, false);
        }
    }

    abstract static class Named extends Errand {
        private final BiFunction<Errands, String, String> errand;

        @Parameters(paramLabel = "NAME")
        private String name = "";

        Named(Cordon cordon, BiFunction<Errands, String, String> errand) {
            super(cordon);
            this.errand = errand;
        }

        @Override
        final String perform(WorkQueue queue) {
            return errand.apply(new Errands(queue), name);
        }
    }

    @Command(name = "release-kind", description = "End the trial or hold of a kind.")
    static final class ReleaseKind extends Named {
        ReleaseKind(Cordon cordon) {
            super(cordon, Errands::releaseKind);
        }
    }

    @Command(
            name = "delete-batch",
            description = "Free the name of a batch. Its tasks go on, and no follow-up is enqueued.")
    static final class DeleteBatch extends Named {
        DeleteBatch(Cordon cordon) {
            super(cordon, Errands::deleteBatch);
        }
    }

    @Command(name = "trigger-schedule", description = "Run a schedule now.")
    static final class TriggerSchedule extends Named {
        TriggerSchedule(Cordon cordon) {
            super(cordon, Errands::triggerSchedule);
        }
    }

    @Command(name = "delete-schedule", description = "Delete a schedule, and cancel its unfinished tick.")
    static final class DeleteSchedule extends Named {
        DeleteSchedule(Cordon cordon) {
            super(cordon, Errands::deleteSchedule);
        }
    }
}
