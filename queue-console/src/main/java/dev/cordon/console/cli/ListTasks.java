package dev.cordon.console.cli;

import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Search;
import dev.cordon.console.desk.Spelling;
import dev.cordon.console.desk.TaskQuery;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tasks", description = "List tasks, newest first.")
final class ListTasks extends QueueCommand {

    @Mixin
    private Filter filter = new Filter();

    @Option(names = "--order", paramLabel = "ORDER", description = "newest, oldest, largest or longest-running")
    private TaskSelection.Order order = TaskSelection.Order.NEWEST;

    @Mixin
    private Limit limit = new Limit(20, 5000);

    @Option(names = "--before", paramLabel = "ID", description = "The next page of the newest.")
    private long before = Long.MAX_VALUE;

    @Option(names = "--after", paramLabel = "ID", description = "The next page of the oldest.")
    private long after;

    ListTasks(Cordon cordon) {
        super(cordon);
    }

    @Override
    int run(WorkQueue queue) {
        TaskQuery query = filter.query(List.of());
        List<TaskStatus> tasks = order == TaskSelection.Order.NEWEST && after == 0
                ? Search.of(queue, query, before, limit.rows(), this::searching).tasks()
                : query.select(queue).after(after).before(before).list(order, limit.rows());
        list(
                tasks,
                "No task matches." + Spelling.doubt(queue, query),
                rows -> Tables.tasks(queue, rows, queue.overview().takenAt()));
        if (tasks.size() == limit.rows()
                && (order == TaskSelection.Order.NEWEST || order == TaskSelection.Order.OLDEST)) {
            terminal.warn("For more, add %s %s"
                    .formatted(
                            order == TaskSelection.Order.NEWEST ? "--before" : "--after",
                            tasks.get(tasks.size() - 1).id()));
        }
        return Cordon.OK;
    }

    private boolean searching(long reached) {
        terminal.progress(() -> "Searching: down to task " + reached);
        return true;
    }
}
