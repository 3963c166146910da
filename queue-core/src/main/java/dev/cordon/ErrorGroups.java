package dev.cordon;

import dev.cordon.util.MessagePattern;
import dev.cordon.util.Require;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The {@linkplain TaskSelection#errors errors} of some tasks, grouped by cause.
 *
 * @param groups the largest first
 * @param complete false if the selection has more tasks than the limit, so that only the newest were grouped
 */
public record ErrorGroups(List<ErrorGroup> groups, boolean complete) {
    public static final int MAX_TASKS = 50_000;

    /** Groups the errors of the newest tasks of a selection, {@value #MAX_TASKS} at most. */
    public static ErrorGroups of(TaskSelection tasks, int limit) {
        List<TaskError> errors = tasks.errors(Require.between("limit", limit, 1, MAX_TASKS));
        return new ErrorGroups(group(errors), tasks.ids(limit + 1).size() <= limit);
    }

    static List<ErrorGroup> group(List<TaskError> newestFirst) {
        return newestFirst.stream()
                .collect(Collectors.groupingBy(error -> MessagePattern.of(error.message())))
                .entrySet()
                .stream()
                .map(cause -> group(cause.getKey(), cause.getValue()))
                .sorted(Comparator.comparingInt(ErrorGroup::size).reversed().thenComparing(ErrorGroup::key))
                .toList();
    }

    private static ErrorGroup group(String pattern, List<TaskError> errors) {
        return new ErrorGroup(
                UUID.nameUUIDFromBytes(pattern.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .replace("-", "")
                        .substring(0, 10),
                pattern,
                errors.get(0),
                errors.stream().map(TaskError::kind).distinct().sorted().toList(),
                errors.stream().map(TaskError::taskId).toList());
    }

    /** How many tasks are in the groups. */
    public int size() {
        return groups.stream().mapToInt(ErrorGroup::size).sum();
    }

    public Optional<ErrorGroup> find(String key) {
        return groups.stream().filter(group -> group.key().equals(key)).findAny();
    }
}
