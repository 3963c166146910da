package dev.cordon.benchmarks.agent;

import dev.cordon.TaskKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes the tasks that a producer enqueues and a worker handles. A mixture has several groups of them. */
public record Work(List<Group> groups) {
    /** Empty tasks of one kind. */
    public static final Work PLAIN = new Work(List.of(new Group(Map.of())));

    /** Tasks that have the same settings. */
    public record Group(Map<Setting, Integer> settings) {
        int number(Setting setting) {
            return settings.getOrDefault(setting, 0);
        }

        boolean has(Setting setting) {
            return number(setting) > 0;
        }

        List<String> stepNames() {
            return IntStream.range(0, number(Setting.STEPS))
                    .mapToObj(i -> "step-" + i)
                    .toList();
        }
    }

    record Kind(String name, String queue, Group group) {}

    public static Work of(Setting setting, int number) {
        return PLAIN.with(setting, number);
    }

    public static Work of(Setting setting) {
        return PLAIN.with(setting);
    }

    public static Work mixture(Work... parts) {
        return new Work(Stream.of(parts).flatMap(part -> part.groups.stream()).toList());
    }

    /** Changes the setting in every group. */
    public Work with(Setting setting, int number) {
        List<Group> changed = new ArrayList<>();
        for (Group group : groups) {
            Map<Setting, Integer> settings = new HashMap<>(group.settings());
            settings.put(setting, number);
            changed.add(new Group(settings));
        }
        return new Work(changed);
    }

    public Work with(Setting setting) {
        return with(setting, 1);
    }

    /** Whether a handler uses a connection of the pool. */
    public boolean borrowsConnections() {
        return Stream.of(
                        Setting.CHECKPOINT,
                        Setting.COMPLETE_IN_TRANSACTION,
                        Setting.STEPS,
                        Setting.CHILDREN,
                        Setting.AWAITS_SIGNAL)
                .anyMatch(setting -> groups.stream().anyMatch(group -> group.has(setting)));
    }

    public boolean has(Setting setting) {
        return groups.stream().anyMatch(group -> group.has(setting));
    }

    /** The kinds of each group. */
    List<List<Kind>> kinds() {
        return IntStream.range(0, groups.size()).mapToObj(this::kindsOf).toList();
    }

    private List<Kind> kindsOf(int index) {
        Group group = groups.get(index);
        String prefix = (group.has(Setting.UNHANDLED) ? "unhandled-" : "kind-") + index + "-";
        return IntStream.range(0, Math.max(1, group.number(Setting.KINDS)))
                .mapToObj(i -> new Kind(
                        prefix + i,
                        group.has(Setting.QUEUES)
                                ? "queue-" + (i % group.number(Setting.QUEUES))
                                : TaskKind.DEFAULT_QUEUE,
                        group))
                .toList();
    }
}
