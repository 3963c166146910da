package dev.cordon.examples.demo;

import static java.util.Comparator.comparing;

import dev.cordon.Death;
import dev.cordon.TaskEvent;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.examples.demo.Screen.Tone;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Prints what the queue has recorded: the deaths of workers, and the history of the tasks that they owned. */
final class Timeline {
    private record Line(Instant at, Tone tone, String label, String text) {}

    private final WorkQueue queue;
    private final Screen screen;
    private final Set<Line> printed = new HashSet<>();

    Timeline(WorkQueue queue, Screen screen) {
        this.queue = queue;
        this.screen = screen;
    }

    /** The path of the page that a task fetches. A tick has none, and goes by its kind. */
    static String page(TaskStatus task) {
        return task.uniqueKey().map(url -> URI.create(url).getPath()).orElse(task.kind());
    }

    /** The death of a worker leaves no stack trace. */
    static boolean isChildCrash(TaskEvent event) {
        return event.type() == TaskEvent.Type.INTERRUPTED && event.stackTrace().isPresent();
    }

    /** Prints what has happened since the last call. */
    void catchUp() {
        List<Death> deaths = queue.deaths();
        List<Line> lines = new ArrayList<>();
        for (int i = 0; i < deaths.size(); i++) {
            lines.add(line(deaths.get(i), deaths.size() - i));
        }
        deaths.stream()
                .flatMap(death -> death.tasks().stream().map(Death.HeldTask::id))
                .distinct()
                .forEach(task ->
                        queue.history(task).forEach(event -> line(task, event).ifPresent(lines::add)));
        if (queue.deaths().size() > deaths.size()) {
            return; // The histories may hold the results of that death. The next call tells both, in order.
        }
        lines.stream()
                .sorted(comparing(Line::at))
                .filter(printed::add)
                .forEach(line -> screen.event(line.at(), line.tone(), line.label(), line.text()));
    }

    private Line line(Death death, int number) {
        List<Death.HeldTask> tasks = death.tasks();
        String owned = tasks.size() == 1
                ? page(tasks.get(0).id()) + (tasks.get(0).alone() ? ", which it had isolated." : ".")
                : Screen.count(tasks.size(), "page") + ".";
        return new Line(
                death.noticedAt(),
                Tone.BAD,
                "death " + number,
                "The worker (pid " + death.pid() + ") died with " + owned);
    }

    private Optional<Line> line(long task, TaskEvent event) {
        if (isChildCrash(event)) {
            return line(task, event, Tone.WARY, "child crash");
        }
        return switch (event.type()) {
            case SUSPECTED -> line(task, event, Tone.WARY, "suspect");
            case CLEARED -> line(task, event, Tone.GOOD, "cleared");
            case QUARANTINED -> line(task, event, Tone.WARY, "quarantine");
            case RELEASED -> line(task, event, Tone.PLAIN, "release");
            case FAILED, TIMED_OUT -> line(task, event, Tone.WARY, "failure");
            default -> Optional.empty(); // The line for a death stands for all of its interruptions.
        };
    }

    private Optional<Line> line(long task, TaskEvent event, Tone tone, String label) {
        return Optional.of(new Line(event.at(), tone, label, page(task) + " (task " + task + "): " + event.message()));
    }

    private String page(long task) {
        return page(queue.find(task).orElseThrow());
    }
}
