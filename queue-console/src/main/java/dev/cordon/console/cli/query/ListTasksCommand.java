package dev.cordon.console.cli.query;

import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.CommonTables;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.FilterOptions;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.QueueCommand;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.SpellingHints;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.operations.query.TaskSearch;
import dev.cordon.console.operations.query.TaskWaits;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tasks", description = "List tasks, newest first.")
public final class ListTasksCommand extends QueueCommand {
    private static final int EXPLAINED_TASKS = 50;

    @Mixin
    private FilterOptions filter = new FilterOptions();

    @Option(names = "--order", paramLabel = "ORDER", description = "newest, oldest, largest or longest-running")
    private TaskSelection.Order order = TaskSelection.Order.NEWEST;

    @Mixin
    private LimitOption limit = new LimitOption(20, 5000);

    @Option(names = "--before", paramLabel = "ID", description = "The next page of the newest.")
    private long before = Long.MAX_VALUE;

    @Option(names = "--after", paramLabel = "ID", description = "The next page of the oldest.")
    private long after;

    public ListTasksCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) {
        TaskQuery query = filter.query(List.of());
        List<TaskStatus> tasks = order == TaskSelection.Order.NEWEST && after == 0
                ? TaskSearch.of(queue, query, before, limit.rows(), this::showSearchProgress)
                        .tasks()
                : query.select(queue).after(after).before(before).list(order, limit.rows());
        printList(
                tasks,
                "No task matches."
                        + (query.text() == null ? "" : " " + TaskSearch.TEXT_LIMIT)
                        + SpellingHints.forQuery(queue, query),
                rows -> CommonTables.tasks(queue, rows, queue.overview().takenAt()));
        if (query.flowKey() != null) {
            TaskWaits.of(queue, tasks.subList(Math.max(0, tasks.size() - EXPLAINED_TASKS), tasks.size()))
                    .tasksInTheWay()
                    .forEach(reason -> terminal.warn(reason.message()));
        }
        if (tasks.size() == limit.rows()
                && (order == TaskSelection.Order.NEWEST || order == TaskSelection.Order.OLDEST)) {
            terminal.warn("For more, add %s %s"
                    .formatted(
                            order == TaskSelection.Order.NEWEST ? "--before" : "--after",
                            tasks.get(tasks.size() - 1).id()));
        }
        return ExitStatus.OK;
    }

    private boolean showSearchProgress(long lowestId) {
        terminal.progress(() -> "Searching: down to task " + lowestId);
        return true;
    }
}
