package dev.cordon.console.operations.kind;

import dev.cordon.ErrorGroups;
import dev.cordon.KindActivity;
import dev.cordon.Overview;
import dev.cordon.TaskError;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * All that is shown about one kind.
 *
 * @param errors its commonest, the largest first
 * @param errorsComplete false if only the newest {@value #GROUPED} tasks in each state were read
 */
public record KindDetail(KindSummary kind, KindActivity activity, List<Cause> errors, boolean errorsComplete) {
    public static final int GROUPED = 2000;
    public static final Duration DEFAULT_WINDOW = Duration.ofMinutes(5);
    private static final int LISTED = 5;

    /** The tasks in one state that have one error. */
    public record Cause(String key, TaskState state, int tasks, String pattern, TaskError example) {}

    public static KindDetail read(WorkQueue queue, Overview overview, String name, Duration window) {
        KindSummary kind = KindSummary.all(queue, overview).stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow(() -> new NotFoundException("There is no kind %s.".formatted(Formats.quoted(name))));
        List<Cause> causes = new ArrayList<>();
        boolean complete = true;
        for (TaskState state : ErrorQuery.STATES) {
            ErrorGroups errors = new ErrorQuery(state, name, null).group(queue, GROUPED);
            errors.groups()
                    .forEach(group ->
                            causes.add(new Cause(group.key(), state, group.size(), group.pattern(), group.example())));
            complete &= errors.complete();
        }
        return new KindDetail(
                kind,
                queue.activity(name, window),
                causes.stream()
                        .sorted(Comparator.comparingInt(Cause::tasks).reversed())
                        .limit(LISTED)
                        .toList(),
                complete);
    }

    /** Says which tasks the errors come from. */
    public String errorScope() {
        return errorsComplete
                ? "Among its failed, quarantined and delayed tasks."
                : "Only the newest %s tasks in each state were read.".formatted(Formats.number(GROUPED));
    }
}
