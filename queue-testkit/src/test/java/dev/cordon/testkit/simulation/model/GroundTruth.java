package dev.cordon.testkit.simulation.model;

import dev.cordon.Death;
import dev.cordon.StepStatus;
import dev.cordon.TaskStatus;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.testkit.clock.SimulatedSystem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Records what has really happened, which the store may not know. Checkers compare the two. */
public final class GroundTruth {
    public final SimulatedSystem system;
    public final List<SimulatedJob> jobs = new ArrayList<>();
    public final Map<Long, TaskRecord> tasks = new TreeMap<>();
    public final Map<Long, WorkerRecord> workers = new LinkedHashMap<>();
    public final List<ProcessRecord> machines = new ArrayList<>();
    /** The batch's follow-up, if there is a batch. */
    public SimulatedJob followUp;
    /** The jobs that are enqueued again and again under a replacing key. */
    public final Set<SimulatedJob> replacing = new HashSet<>();
    /** Until when the store was, or will be, down. */
    public Duration outageUntil;

    private final List<Line> transcript = new ArrayList<>();

    private record Line(Duration at, String format, List<Object> values) {}

    /** A signal, and when it was sent by the store's clock. */
    public record SentSignal(long value, Instant at) {}

    public static final class TaskRecord {
        public final long id;
        public final SimulatedJob job;
        public final List<RunRecord> runs = new ArrayList<>();

        /** As last seen; null once it has been removed. */
        public TaskStatus status;

        /** What operators have done to it. */
        public final Map<OperatorAction, Integer> actions = new EnumMap<>(OperatorAction.class);

        /** The steps that the store has ever listed as done, with their values, until an operator has them forgotten. */
        public final Map<String, Optional<Long>> finishedSteps = new HashMap<>();

        /** The signals that the store has accepted for it, and no wait has taken. */
        public final List<SentSignal> unreadSignals = new ArrayList<>();

        /** Its children, until an operator has the step that started them forgotten. */
        public final List<TaskRecord> children = new ArrayList<>();

        public TaskRecord parent;
        /** For a clean-up task, the task that it is for. */
        public TaskRecord givenUp;
        /** Whether an operator has enqueued another task in its place. */
        public boolean replaced;

        public boolean expired;

        public TaskRecord(long id, SimulatedJob job) {
            this.id = id;
            this.job = job;
        }

        /** The oldest unread signal that came before a wait's timeout. */
        public Optional<SentSignal> signalFor(StepStatus wait) {
            return unreadSignals.stream()
                    .filter(signal -> !signal.at.isAfter(wait.dueAt().orElseThrow()))
                    .findFirst();
        }

        public boolean isUnfinished() {
            return status != null && status.endedAt().isEmpty();
        }

        public int times(OperatorAction action) {
            return actions.getOrDefault(action, 0);
        }

        @Override
        public String toString() {
            return "task %s (%s)".formatted(id, job);
        }
    }

    /** A worker under one identity. */
    public static final class WorkerRecord {
        public final WorkerRegistration registration;
        public final ProcessRecord machine;
        public final ProcessRecord.Settings settings;
        public boolean left;
        public Death death;
        public Duration learnedOfDeathAt;

        public WorkerRecord(WorkerRegistration registration, ProcessRecord machine, ProcessRecord.Settings settings) {
            this.registration = registration;
            this.machine = machine;
            this.settings = settings;
        }

        public boolean isGone() {
            return left || death != null;
        }

        @Override
        public String toString() {
            return registration.name();
        }
    }

    public static final class RunRecord {
        public final TaskRecord task;
        public final WorkerRecord worker;
        public final Duration startedAt;

        /** Whether it was claimed as a suspect. */
        public final boolean suspect;

        /** Whether it was claimed to run alone, as a suspect or for a kind on trial. */
        public boolean isolated;

        public boolean overlapped;
        public boolean stopped;
        public Duration stoppedAt;
        public boolean snoozed;
        public boolean ended;
        public boolean succeeded;
        public boolean failed;

        public RunRecord(TaskRecord task, WorkerRecord worker, Duration startedAt, boolean suspect) {
            this.task = task;
            this.worker = worker;
            this.startedAt = startedAt;
            this.suspect = suspect;
        }

        /** Whether it may have lost its task, so that what it knows of the task's steps is out of date. */
        public boolean isStale() {
            return ended || worker.isGone();
        }

        public boolean isRunning() {
            return !ended && !worker.machine.process.isDead();
        }
    }

    public GroundTruth(SimulatedSystem system) {
        this.system = system;
    }

    public Duration now() {
        return system.elapsed();
    }

    public Duration since(Duration time) {
        return now().minus(time);
    }

    /** Whether a run has ignored its stop for a lease, by a clock that runs fast. Its worker may have given up on it. */
    public boolean mayBeGivenUp(RunRecord run) {
        return run.stopped && since(run.stoppedAt).compareTo(Duration.ofSeconds(28)) >= 0;
    }

    public WorkerRecord worker(String name) {
        return workers.values().stream()
                .filter(worker -> worker.registration.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Adds a line to the transcript. It is formatted only when it is read, since most transcripts never are. */
    public void log(String format, Object... values) {
        transcript.add(new Line(now(), format, List.of(values)));
    }

    public List<String> transcript() {
        return transcript.stream()
                .map(line -> String.format(
                        Locale.ROOT,
                        "%12.3f  %s",
                        line.at.toMillis() / 1000.0,
                        line.format.formatted(line.values.toArray())))
                .toList();
    }
}
