package dev.cordon.testkit.simulation;

import dev.cordon.Death;
import dev.cordon.TaskStatus;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.testkit.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What has really happened, which the store may not know. Checkers compare the two. */
final class Facts {
    final Stage stage;
    final List<Job> jobs = new ArrayList<>();
    final Map<Long, Subject> tasks = new TreeMap<>();
    final Map<Long, Life> workers = new LinkedHashMap<>();
    final List<Machine> machines = new ArrayList<>();
    /** Of the batch, if there is one. */
    Job followUp;

    private final List<Line> transcript = new ArrayList<>();

    private record Line(Duration at, String format, List<Object> values) {}

    /** A task. */
    static final class Subject {
        final long id;
        final Job job;
        final List<Turn> runs = new ArrayList<>();

        /** As last seen; null once it has been removed. */
        TaskStatus status;

        /** What operators have done to it. */
        final Map<Operator.Action, Integer> actions = new EnumMap<>(Operator.Action.class);

        Subject(long id, Job job) {
            this.id = id;
            this.job = job;
        }

        int times(Operator.Action action) {
            return actions.getOrDefault(action, 0);
        }

        @Override
        public String toString() {
            return "task %s (%s)".formatted(id, job);
        }
    }

    /** A worker under one identity. */
    static final class Life {
        final WorkerRegistration registration;
        final Machine machine;
        final Machine.Settings settings;
        boolean left;
        Death death;
        Duration heardOfDeathAt;

        Life(WorkerRegistration registration, Machine machine, Machine.Settings settings) {
            this.registration = registration;
            this.machine = machine;
            this.settings = settings;
        }

        boolean isGone() {
            return left || death != null;
        }

        @Override
        public String toString() {
            return registration.name();
        }
    }

    /** A run. */
    static final class Turn {
        final Subject task;
        final Life worker;
        final Duration startedAt;

        /** Whether it was claimed as a suspect. */
        final boolean suspect;

        boolean hadCompany;
        boolean stopped;
        boolean over;
        boolean succeeded;
        boolean failed;

        Turn(Subject task, Life worker, Duration startedAt, boolean suspect) {
            this.task = task;
            this.worker = worker;
            this.startedAt = startedAt;
            this.suspect = suspect;
        }

        boolean isUnderWay() {
            return !over && !worker.machine.process.isDead();
        }
    }

    Facts(Stage stage) {
        this.stage = stage;
    }

    Duration now() {
        return stage.elapsed();
    }

    Duration since(Duration time) {
        return now().minus(time);
    }

    Life worker(String name) {
        return workers.values().stream()
                .filter(life -> life.registration.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** It is formatted only if it is read, since most seeds' never are. */
    void log(String format, Object... values) {
        transcript.add(new Line(now(), format, List.of(values)));
    }

    List<String> transcript() {
        return transcript.stream()
                .map(line -> String.format(
                        Locale.ROOT,
                        "%12.3f  %s",
                        line.at.toMillis() / 1000.0,
                        line.format.formatted(line.values.toArray())))
                .toList();
    }
}
