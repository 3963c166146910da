package dev.cordon.console.cli.admin;

import dev.cordon.WorkQueue;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.AdminActions;
import dev.cordon.console.operations.admin.Pausable;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that change one queue, kind, schedule or batch, without asking for confirmation. */
public abstract class AdminCommand extends QueueCommand {
    AdminCommand(RootCommand root) {
        super(root);
    }

    /** Makes the change, and returns a message that describes the result. */
    abstract String perform(WorkQueue queue);

    @Override
    protected final int run(WorkQueue queue) {
        return printMessage(perform(queue));
    }

    abstract static class SetPaused extends AdminCommand {
        private final boolean paused;

        @Parameters(index = "0", paramLabel = "queue|kind|schedule")
        private Pausable target = Pausable.QUEUE;

        @Parameters(index = "1", paramLabel = "NAME")
        private String name = "";

        SetPaused(RootCommand root, boolean paused) {
            super(root);
            this.paused = paused;
        }

        @Override
        final String perform(WorkQueue queue) {
            return target.setPaused(queue, name, paused);
        }
    }

    @Command(name = "pause", description = "Pause a queue, a kind or a schedule, on every worker.")
    public static final class Pause extends SetPaused {
        public Pause(RootCommand root) {
            super(root, true);
        }
    }

    @Command(name = "resume", description = "Resume a queue, a kind or a schedule.")
    public static final class Resume extends SetPaused {
        public Resume(RootCommand root) {
            super(root, false);
        }
    }

    abstract static class ByName extends AdminCommand {
        private final BiFunction<AdminActions, String, String> action;

        @Parameters(paramLabel = "NAME")
        private String name = "";

        ByName(RootCommand root, BiFunction<AdminActions, String, String> action) {
            super(root);
            this.action = action;
        }

        @Override
        final String perform(WorkQueue queue) {
            return action.apply(new AdminActions(queue), name);
        }
    }

    @Command(name = "release-kind", description = "End the trial or hold of a kind.")
    public static final class ReleaseKind extends ByName {
        public ReleaseKind(RootCommand root) {
            super(root, AdminActions::releaseKind);
        }
    }

    @Command(
            name = "delete-batch",
            description = "Free the name of a batch. Its tasks still run, and no follow-up is enqueued.")
    public static final class DeleteBatch extends ByName {
        public DeleteBatch(RootCommand root) {
            super(root, AdminActions::deleteBatch);
        }
    }

    @Command(name = "trigger-schedule", description = "Run a schedule now.")
    public static final class TriggerSchedule extends ByName {
        public TriggerSchedule(RootCommand root) {
            super(root, AdminActions::triggerSchedule);
        }
    }

    @Command(name = "delete-schedule", description = "Delete a schedule, and cancel its unfinished tick.")
    public static final class DeleteSchedule extends ByName {
        public DeleteSchedule(RootCommand root) {
            super(root, AdminActions::deleteSchedule);
        }
    }
}
