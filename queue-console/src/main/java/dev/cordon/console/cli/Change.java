package dev.cordon.console.cli;

import dev.cordon.StoreException;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Action;
import dev.cordon.console.desk.BulkChange;
import dev.cordon.console.desk.Spelling;
import dev.cordon.console.desk.TaskQuery;
import dev.cordon.console.desk.Words;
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

/** Changes tasks. Those that are named by id change at once; a filter is counted and confirmed first. */
abstract class Change extends QueueCommand {
    private final Action action;

    @Parameters(
            paramLabel = "[ID...]",
            split = "\\s*,\\s*",
            hideParamSyntax = true,
            description = "The tasks, unless a filter chooses them.")
    private List<Long> ids = new ArrayList<>();

    @Mixin
    private Filter filter = new Filter();

    @Option(names = "--all", description = "Every task that this applies to.")
    private boolean all;

    @Option(names = "--dry-run", description = "Show what matches, and change nothing.")
    private boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    Change(Cordon cordon, Action action) {
        super(cordon);
        this.action = action;
    }

    Duration delay() {
        return Duration.ZERO;
    }

    @Override
    final int run(WorkQueue queue) throws IOException {
        TaskQuery query = filter.query(ids.stream().distinct().toList());
        if (query.equals(TaskQuery.ALL) && !all) {
            throw new IllegalArgumentException(
                    "Name the tasks by id, or with a filter such as --kind and --state, or pass --all.");
        }
        BulkChange change = BulkChange.plan(queue, action, query);
        BulkChange.Preview preview = change.preview(this::counting);
        long matched = preview.count();
        if (dryRun) {
            return show(queue, change, preview);
        }
        if (ids.isEmpty()
                && matched > 0
                && !yes
                && !confirmed(Words.word(action) + " " + change.describe(preview), action.effect())) {
            return Cordon.TROUBLE;
        }
        boolean allApply = explainPassedOver(queue, query.ids());
        BulkChange.Result result = apply(change, matched);
        cordon.report(
                Map.of("matched", matched, "changed", result.changed(), "conflicts", result.conflicts()),
                () -> terminal.say(change.summary(result)));
        return result.changed() > 0 && result.conflicts() == 0 && allApply ? Cordon.OK : Cordon.TROUBLE;
    }

    private boolean counting(long count) {
        terminal.progress(() -> "Counting: %s so far".formatted(Words.number(count)));
        return true;
    }

    private int show(WorkQueue queue, BulkChange change, BulkChange.Preview preview) {
        long matched = preview.count();
        List<TaskStatus> sample = preview.first();
        cordon.report(Map.of("matched", matched, "changed", 0, "conflicts", 0, "first", sample), () -> {
            terminal.say("Would %s %s. Nothing changed.".formatted(Words.word(action), change.describe(preview))
                    + Spelling.doubt(queue, change.query()));
            if (!sample.isEmpty()) {
                terminal.heading(matched > sample.size() ? "The first " + sample.size() : "They are");
                Tables.tasks(queue, sample, queue.overview().takenAt()).print(terminal, 2);
            }
        });
        return matched > 0 ? Cordon.OK : Cordon.TROUBLE;
    }

    /** Tells whether there were none. */
    private boolean explainPassedOver(WorkQueue queue, List<Long> named) {
        List<String> reasons = named.stream()
                .flatMap(id -> queue.find(id)
                        .map(task -> action.appliesTo(task)
                                ? Stream.<String>empty()
                                : Stream.of("Passing over task %s: its state is %s."
                                        .formatted(id, Words.word(task.state()))))
                        .orElseGet(() -> Stream.of("There is no task %s.".formatted(id))))
                .toList();
        reasons.forEach(terminal::warn);
        return reasons.isEmpty();
    }

    private BulkChange.Result apply(BulkChange change, long matched) {
        BulkChange.Result result = BulkChange.Result.START;
        try {
            while (!result.finished()) {
                result = change.step(result, delay());
                long changed = result.changed();
                terminal.progress(() ->
                        "%s %s of %s".formatted(action.done(), Words.number(changed), Words.count(matched, "task")));
            }
            return result;
        } catch (StoreException e) {
            if (result.changed() > 0) {
                terminal.warn("Stopped after %s. The same command goes on with the rest."
                        .formatted(Words.count(result.changed(), "task")));
            }
            throw e;
        }
    }

    @Command(name = "retry", description = "Make failed tasks ready again.")
    static final class Retry extends Change {
        Retry(Cordon cordon) {
            super(cordon, Action.RETRY);
        }
    }

    @Command(name = "release", description = "End the cool-down of quarantined tasks.")
    static final class Release extends Change {
        Release(Cordon cordon) {
            super(cordon, Action.RELEASE);
        }
    }

    @Command(name = "postpone", description = "Keep tasks from starting for a while.")
    static final class Postpone extends Change {
        @Option(
                names = "--for",
                required = true,
                paramLabel = "TIME",
                description = "Such as 10m, 1h30m or 2d, from now.")
        private Duration delay = Duration.ZERO;

        Postpone(Cordon cordon) {
            super(cordon, Action.POSTPONE);
        }

        @Override
        Duration delay() {
            return delay;
        }
    }

    @Command(name = "cancel", description = "End unfinished tasks, and stop running ones.")
    static final class Cancel extends Change {
        Cancel(Cordon cordon) {
            super(cordon, Action.CANCEL);
        }
    }

    @Command(name = "delete", description = "Delete tasks, with their payloads and history.")
    static final class Delete extends Change {
        Delete(Cordon cordon) {
            super(cordon, Action.DELETE);
        }
    }
}
