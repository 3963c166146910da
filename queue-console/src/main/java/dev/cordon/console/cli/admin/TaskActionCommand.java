package dev.cordon.console.cli.admin;

import dev.cordon.TaskChange;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ChangeCommand;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.FilterOptions;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.ChangePlan;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.SpellingHints;
import dev.cordon.console.operations.query.TaskQuery;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The commands that apply a {@link TaskAction}. Tasks named by id change at once; those that match a filter are counted
 * and confirmed first.
 */
public abstract class TaskActionCommand extends ChangeCommand {
    private final TaskAction action;

    @Parameters(
            paramLabel = "[ID...]",
            split = "\\s*,\\s*",
            hideParamSyntax = true,
            description = "The tasks, unless a filter chooses them.")
    private List<Long> ids = new ArrayList<>();

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--all", description = "Every task that this applies to.")
    private boolean all;

    @Option(names = "--dry-run", description = "Show what matches, and change nothing.")
    private boolean dryRun;

    TaskActionCommand(RootCommand root, TaskAction action) {
        super(root);
        this.action = action;
    }

    TaskChange change() {
        return action.change();
    }

    @Override
    protected final int run(WorkQueue queue) throws IOException {
        TaskQuery query = filter.query(ids.stream().distinct().toList());
        if (query.equals(TaskQuery.ALL) && !all) {
            throw new IllegalArgumentException(
                    "Name the tasks by id, or with a filter such as --kind and --state, or pass --all.");
        }
        ChangePlan plan = count(queue, change(), query);
        if (dryRun) {
            return printDryRun(queue, plan);
        }
        if (!ids.isEmpty()) {
            plan.describeSkippedIds().forEach(terminal::warn);
        } else if (!isConfirmed(plan)) {
            return ExitStatus.PROBLEM;
        }
        return apply(plan, !ids.isEmpty());
    }

    private int printDryRun(WorkQueue queue, ChangePlan plan) {
        long matched = plan.count();
        List<TaskStatus> sample = plan.sample();
        root.report(Map.of("matched", matched, "changed", 0, "conflicts", 0, "first", sample), () -> {
            terminal.println("Would %s. Nothing changed.".formatted(plan.describe())
                    + SpellingHints.forQuery(queue, plan.query()));
            plan.notes().forEach(terminal::println);
            if (!sample.isEmpty()) {
                terminal.printHeading(matched > sample.size() ? "The first " + sample.size() : "They are");
                CommonTables.tasks(queue, sample, queue.overview().takenAt()).print(terminal, 2);
            }
        });
        return matched > 0 ? ExitStatus.OK : ExitStatus.PROBLEM;
    }

    @Command(name = "retry", description = "Make failed tasks ready again.")
    public static final class Retry extends TaskActionCommand {
        @Option(
                names = "--from-step",
                paramLabel = "STEP",
                description = "Forget this step and all later ones, so that they run again.")
        private @Nullable String step;

        public Retry(RootCommand root) {
            super(root, TaskAction.RETRY);
        }

        @Override
        TaskChange change() {
            return step == null ? super.change() : new TaskChange.RetryFrom(step);
        }
    }

    @Command(name = "release", description = "End the cool-down of quarantined tasks.")
    public static final class Release extends TaskActionCommand {
        public Release(RootCommand root) {
            super(root, TaskAction.RELEASE);
        }
    }

    @Command(name = "postpone", description = "Keep tasks from starting for a while.")
    public static final class Postpone extends TaskActionCommand {
        @Option(
                names = "--for",
                required = true,
                paramLabel = "TIME",
                description = "Such as 10m, 1h30m or 2d, from now.")
        private Duration delay = Duration.ZERO;

        public Postpone(RootCommand root) {
            super(root, TaskAction.POSTPONE);
        }

        @Override
        TaskChange change() {
            return TaskAction.postpone(delay);
        }
    }

    @Command(name = "cancel", description = "End unfinished tasks, and stop running ones.")
    public static final class Cancel extends TaskActionCommand {
        public Cancel(RootCommand root) {
            super(root, TaskAction.CANCEL);
        }
    }

    @Command(name = "delete", description = "Delete tasks, with their payloads and history.")
    public static final class Delete extends TaskActionCommand {
        public Delete(RootCommand root) {
            super(root, TaskAction.DELETE);
        }
    }
}
