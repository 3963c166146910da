package dev.cordon.benchmarks.agent;

import static java.util.Collections.nCopies;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Chooses the kind and the payload of each task of some {@link Work}. Many threads may use it. */
final class TaskSource {
    private static final AtomicLong lastNumber = new AtomicLong();

    /** Each group is here as many times as its share. */
    private final List<Choice> choices = new ArrayList<>();

    private record Choice(List<Work.Kind> kinds, Payload payload) {}

    /** @param number differs for every task of this process */
    record PlannedTask(Work.Kind kind, long number, Payload payload) {
        /** The same task, with the current time in its payload. */
        PlannedTask stamped() {
            return new PlannedTask(kind, number, payload.stamped());
        }
    }

    TaskSource(Work work) {
        for (List<Work.Kind> kinds : work.kinds()) {
            Work.Group group = kinds.get(0).group();
            choices.addAll(nCopies(Math.max(1, group.number(Setting.SHARE)), new Choice(kinds, Payload.of(group))));
        }
    }

    PlannedTask next() {
        Choice choice = pick(choices);
        return new PlannedTask(pick(choice.kinds()), lastNumber.incrementAndGet(), choice.payload());
    }

    List<PlannedTask> next(long count) {
        return Stream.generate(this::next).limit(count).toList();
    }

    private static <T> T pick(List<T> among) {
        return among.get(ThreadLocalRandom.current().nextInt(among.size()));
    }
}
