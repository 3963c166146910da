package dev.cordon.console.cli.admin;

import dev.cordon.StoreException;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.FilterOptions;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.BulkChange;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.SpellingHints;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The commands that apply a {@link TaskAction}. Tasks named by id change at once; those that match a filter are counted
 * and confirmed first.
 */
public abstract class TaskActionCommand extends QueueCommand {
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

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    TaskActionCommand(RootCommand root, TaskAction action) {
        super(root);
        this.action = action;
    }

    Duration delay() {
        return Duration.ZERO;
    }

    @Override
    protected final int run(WorkQueue queue) throws IOException {
        TaskQuery query = filter.query(ids.stream().distinct().toList());
        if (query.equals(TaskQuery.ALL) && !all) {
            throw new IllegalArgumentException(
                    "Name the tasks by id, or with a filter such as --kind and --state, or pass --all.");
        }
        BulkChange change = BulkChange.plan(queue, action, query);
        BulkChange.Preview preview = change.preview(this::showCountProgress);
        long matched = preview.count();
        if (dryRun) {
            return printDryRun(queue, change, preview);
        }
        if (ids.isEmpty()
                && matched > 0
                && !yes
                && !confirm(Formats.label(action) + " " + change.describe(preview), action.effect())) {
            return ExitStatus.PROBLEM;
        }
        boolean allApply = warnAboutSkipped(queue, query.ids());
        BulkChange.Result result = apply(change, matched);
        root.report(
                Map.of("matched", matched, "changed", result.changed(), "conflicts", result.conflicts()),
                () -> terminal.println(change.summary(result)));
        return result.changed() > 0 && result.conflicts() == 0 && allApply ? ExitStatus.OK : ExitStatus.PROBLEM;
    }

    private boolean showCountProgress(long count) {
        terminal.progress(() -> "Counting: %s so far".formatted(Formats.number(count)));
        return true;
    }

    private int printDryRun(WorkQueue queue, BulkChange change, BulkChange.Preview preview) {
        long matched = preview.count();
        List<TaskStatus> sample = preview.sample();
        root.report(Map.of("matched", matched, "changed", 0, "conflicts", 0, "first", sample), () -> {
            terminal.println("Would %s %s. Nothing changed.".formatted(Formats.label(action), change.describe(preview))
                    + SpellingHints.forQuery(queue, change.query()));
            if (!sample.isEmpty()) {
                terminal.printHeading(matched > sample.size() ? "The first " + sample.size() : "They are");
                CommonTables.tasks(queue, sample, queue.overview().takenAt()).print(terminal, 2);
            }
        });
        return matched > 0 ? ExitStatus.OK : ExitStatus.PROBLEM;
    }

    /**
     * Warns about each named task that is missing or that the action does not apply to. Returns true if there is none.
     */
    private boolean warnAboutSkipped(WorkQueue queue, List<Long> taskIds) {
        List<String> reasons = taskIds.stream()
                .flatMap(id -> queue.find(id)
                        .map(task -> action.appliesTo(task)
                                ? Stream.<String>empty()
                                : Stream.of("Skipping task %s: its state is %s."
                                        .formatted(id, Formats.label(task.state()))))
                        .orElseGet(() -> Stream.of("There is no task %s.".formatted(id))))
                .toList();
        reasons.forEach(terminal::warn);
        return reasons.isEmpty();
    }

    private BulkChange.Result apply(BulkChange change, long matched) {
        BulkChange.Result result = BulkChange.Result.START;
        try {
            while (!result.finished()) {
                result = change.applyNextPage(result, delay());
                long changed = result.changed();
                terminal.progress(() -> "%s %s of %s"
                        .formatted(action.pastTense(), Formats.number(changed), Formats.count(matched, "task")));
            }
            return result;
        } catch (StoreException e) {
            if (result.changed() > 0) {
                terminal.warn("Stopped after %s. The same command continues with the rest."
                        .formatted(Formats.count(result.changed(), "task")));
            }
            throw e;
        }
    }

    @Command(name = "retry", description = "Make failed tasks ready again.")
    public static final class Retry extends TaskActionCommand {
        public Retry(RootCommand root) {
            super(root, TaskAction.RETRY);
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
        Duration delay() {
            return delay;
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
