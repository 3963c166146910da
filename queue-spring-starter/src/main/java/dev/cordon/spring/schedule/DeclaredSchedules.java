package dev.cordon.spring.schedule;

import dev.cordon.PayloadCodec;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.encoding.Encoder;
import dev.cordon.spring.config.PropertyKeys;
import dev.cordon.spring.config.ScheduleProperties;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.handler.ConfiguredKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Merges the schedules of {@code @Recurring} annotations with those of properties, and checks all before it stores any. */
public final class DeclaredSchedules {
    private final Map<String, Declared> declared = new TreeMap<>();
    private final List<String> disabled = new ArrayList<>();

    private record Declared(Schedule schedule, Task<?> task) {}

    public DeclaredSchedules(
            ConfiguredKinds kinds,
            Map<String, ScheduleProperties> annotated,
            Map<String, ScheduleProperties> properties,
            PayloadCodec codec) {
        for (String name : PropertyKeys.names(annotated.keySet(), properties)) {
            List<String> keys = PropertyKeys.of(name, properties);
            String origin =
                    keys.isEmpty() ? "@Recurring \"" + name + "\"" : PropertyKeys.path("cordon.schedules", keys.get(0));
            ScheduleProperties settings = SetupException.checking(
                    origin,
                    () -> Stream.concat(
                                    Stream.ofNullable(annotated.get(name)),
                                    keys.stream().map(properties::get))
                            .reduce((under, over) -> over.overriding(under))
                            .orElseThrow());
            if (settings.isOff()) {
                disabled.add(name);
            } else {
                declared.put(name, SetupException.checking(origin, () -> resolve(name, settings, kinds, codec)));
            }
        }
    }

    public void storeIn(WorkQueue queue) {
        declared.forEach((name, it) -> queue.scheduleWhileOpen(name, it.schedule(), it.task()));
        // One that another running node declares is left, since this node's release may be rolled back.
        disabled.stream()
                .flatMap(name -> queue.schedules().find(name).stream())
                .filter(stored -> !stored.whileOpen() || stored.orphaned())
                .forEach(stored -> queue.schedules().delete(stored.name()));
    }

    private static Declared resolve(
            String name, ScheduleProperties settings, ConfiguredKinds kinds, PayloadCodec codec) {
        String kindName = Objects.requireNonNullElse(settings.kind(), name);
        TaskKind<?> kind = kinds.named(kindName)
                .orElseThrow(() -> new IllegalArgumentException(
                        "its kind, \"%s\", has no @TaskHandler and no TaskKind bean.".formatted(kindName)));
        Schedule schedule = settings.schedule();
        Task<?> task = settings.task(kind, codec);
        // Storing it would refuse the same, but only after other schedules were stored, and without naming this one.
        var unused = new Encoder(codec).task(task);
        return new Declared(schedule, task);
    }
}
