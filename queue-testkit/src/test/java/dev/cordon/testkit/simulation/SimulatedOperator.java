package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMinutes;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.OperatorAction;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Changes tasks, kinds, queues and schedules at random, through the public API. */
record SimulatedOperator(GroundTruth truth, WorkQueue queue, RandomChoices random) {

    void act() {
        List<GroundTruth.TaskRecord> candidates = truth.tasks.values().stream()
                .filter(task -> task.status != null && task.status.state() != TaskState.SUCCEEDED)
                .toList();
        if (candidates.isEmpty()) {
            return;
        }
        GroundTruth.TaskRecord task = random.pick(candidates);
        OperatorAction action = random.pick(List.of(OperatorAction.values()));
        Duration time = random.upTo(ofMinutes(3));
        truth.log("The operator: %s (%s) for %s", action, time, task);
        TaskStatus status = task.status;
        TaskSelection one = queue.tasks().withId(task.id);
        task.actions.merge(action, 1, Integer::sum);
        switch (action) {
            case CANCEL -> one.cancel();
            case RETRY -> one.retry();
            case RELEASE -> one.release();
            case POSTPONE -> one.postpone(time.plusMillis(1));
            case DELETE -> one.delete();
            case PAUSE_KIND -> pause(status.kind(), queue.pauses()::pauseKind, queue.pauses()::resumeKind, time);
            case PAUSE_QUEUE -> pause(status.queue(), queue.pauses()::pauseQueue, queue.pauses()::resumeQueue, time);
            case RELEASE_KIND -> queue.releaseKind(status.kind());
            case PAUSE_SCHEDULE ->
                status.schedule()
                        .ifPresent(name -> pause(name, queue.schedules()::pause, queue.schedules()::resume, time));
            case CANCEL_BATCH ->
                status.batch().ifPresent(batch -> {
                    truth.tasks.values().stream()
                            .filter(member -> member.status != null
                                    && member.status.batch().isPresent())
                            .forEach(member -> member.actions.merge(OperatorAction.CANCEL, 1, Integer::sum));
                    queue.batches().cancel(batch);
                });
            case TRIGGER_SCHEDULE -> status.schedule().ifPresent(queue.schedules()::trigger);
        }
    }

    /** Deletes all schedules, so that the work can end. */
    void removeSchedules() {
        truth.tasks.values().stream()
                .filter(task -> task.status != null
                        && task.status.schedule().isPresent()
                        && task.status.endedAt().isEmpty())
                .forEach(tick -> tick.actions.merge(OperatorAction.CANCEL, 1, Integer::sum));
        queue.schedules().list("", 100).forEach(schedule -> queue.schedules().delete(schedule.name()));
    }

    /** Deletes the failed tasks of the strictly ordered kind, which would block their keys for ever. */
    void unblockKeys() {
        for (GroundTruth.TaskRecord task : List.copyOf(truth.tasks.values())) {
            if (task.status != null
                    && task.status.state() == TaskState.FAILED
                    && task.job.kind().equals(WorkloadGenerator.STRICT)) {
                task.actions.merge(OperatorAction.DELETE, 1, Integer::sum);
                queue.tasks().withId(task.id).delete();
            }
        }
    }

    private void pause(String name, Consumer<String> pause, Consumer<String> resume, Duration time) {
        pause.accept(name);
        truth.system.after(time, () -> resume.accept(name));
    }
}
