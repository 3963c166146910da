package dev.cordon.console.cli.query;

import dev.cordon.ErrorGroup;
import dev.cordon.ErrorGroups;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.shared.ChangeCommand;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.KindAndQueueOptions;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.ChangePlan;
import dev.cordon.console.operations.kind.ErrorQuery;
import dev.cordon.console.operations.kind.KindSearch;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.text.Formats;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "errors", description = "Group failed tasks by cause, and retry those of one cause.")
public final class ErrorsCommand extends ChangeCommand {
    @Option(names = "--state", paramLabel = "STATE", description = "failed, quarantined or delayed. Default: failed")
    private TaskState state = TaskState.FAILED;

    @Mixin
    private KindAndQueueOptions only = new KindAndQueueOptions();

    @Option(
            names = "--newest",
            paramLabel = "N",
            description = "How many of the newest tasks to group. Default: ${DEFAULT-VALUE}")
    private int newest = ErrorQuery.LIMIT;

    @Option(
            names = "--retry",
            paramLabel = "KEY",
            description = "Retry the tasks of this cause, or release them if quarantined.")
    private @Nullable String key;

    @Mixin
    private PageOptions paging = new PageOptions();

    @Mixin
    private LimitOption limit = new LimitOption(20, ErrorGroups.MAX_TASKS);

    public ErrorsCommand(RootCommand root) {
        super(root);
    }

    @Override
    protected int run(WorkQueue queue) throws IOException {
        if (newest < 1 || newest > ErrorGroups.MAX_TASKS) {
            throw new IllegalArgumentException(
                    "--newest is %s; it must be from 1 to %s.".formatted(newest, ErrorGroups.MAX_TASKS));
        }
        ErrorQuery query = new ErrorQuery(state, only.kind(), only.queue());
        return key == null ? list(queue, query) : retry(queue, query, key);
    }

    private int list(WorkQueue queue, ErrorQuery query) {
        ErrorGroups errors = query.group(queue, newest);
        ListPage<ErrorGroup> page = paging.read(limit, new KindSearch(paging.search()).causes(errors));
        root.report(Map.of("groups", page.items(), "grouped", errors.size(), "complete", errors.complete()), () -> {
            terminal.println(query.summary(errors, newest));
            page.items().forEach(this::print);
            if (!errors.groups().isEmpty()) {
                terminal.printHeading(
                        page.items().isEmpty()
                                ? paging.emptyMessage(page, "")
                                : "To %s the tasks of one cause, add: --retry KEY"
                                        .formatted(Formats.label(query.action())));
            }
        });
        PageOptions.printPosition(terminal, page);
        return ExitStatus.OK;
    }

    private void print(ErrorGroup group) {
        terminal.printHeading("%s  %s in %s"
                .formatted(
                        group.key(),
                        Formats.count(group.size(), "task"),
                        Formats.oneLine(String.join(", ", group.kinds()), 100)));
        terminal.println("  Cause:  " + Formats.oneLine(group.pattern(), 300));
        terminal.println("  Newest: #%s %s"
                .formatted(
                        group.example().taskId(),
                        Formats.oneLine(group.example().message(), 300)));
    }

    private int retry(WorkQueue queue, ErrorQuery query, String cause) throws IOException {
        ErrorGroups errors = query.group(queue, newest);
        if (!errors.complete()) {
            terminal.warn(query.summary(errors, newest));
        }
        ChangePlan plan = count(queue, query.action().change(), query.tasksOf(errors, cause));
        return isConfirmed(plan) ? apply(plan, false) : ExitStatus.PROBLEM;
    }
}
