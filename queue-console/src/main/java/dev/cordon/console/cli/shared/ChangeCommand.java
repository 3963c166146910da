package dev.cordon.console.cli.shared;

import dev.cordon.StoreException;
import dev.cordon.TaskChange;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.BulkChange;
import dev.cordon.console.operations.admin.ChangePlan;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Option;

/** The base class of commands that count tasks, ask for confirmation, and change them. */
public abstract class ChangeCommand extends QueueCommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    protected ChangeCommand(RootCommand root) {
        super(root);
    }

    protected final ChangePlan count(WorkQueue queue, TaskChange change, TaskQuery query) {
        return new ChangePlan(queue, change, query).countWhile(count -> {
            terminal.progress(() -> "Counting: %s so far".formatted(Formats.number(count)));
            return true;
        });
    }

    /** Asks the user, unless no task would change or {@code --yes} was given. */
    protected final boolean isConfirmed(ChangePlan plan) throws IOException {
        if (plan.count() == 0 || yes) {
            return true;
        }
        plan.notes().forEach(terminal::warn);
        return confirm(plan.describe(), TaskAction.effect(plan.change()));
    }

    /** Changes the tasks and reports the outcome. Returns the exit code. */
    protected final int apply(ChangePlan plan, boolean skippingIsAProblem) {
        BulkChange change = new BulkChange(plan);
        try {
            change.applyWhile(changed -> {
                terminal.progress(() -> "%s %s of %s"
                        .formatted(
                                plan.action().pastTense(),
                                Formats.number(changed),
                                Formats.count(plan.count(), "task")));
                return true;
            });
        } catch (StoreException e) {
            terminal.warn(change.summary());
            throw e;
        }
        root.report(
                Map.of("matched", plan.count(), "changed", change.changed(), "conflicts", change.conflicts()),
                () -> terminal.println(change.summary()));
        boolean problem =
                change.changed() == 0 || change.conflicts() > 0 || (skippingIsAProblem && change.skipped() > 0);
        return problem ? ExitStatus.PROBLEM : ExitStatus.OK;
    }
}
