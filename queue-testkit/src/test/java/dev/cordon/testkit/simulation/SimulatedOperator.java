package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMinutes;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.OperatorAction;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import dev.cordon.testkit.simulation.model.Violation;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Changes tasks, kinds, queues and schedules at random, through the public API. */
record SimulatedOperator(GroundTruth truth, WorkQueue queue, RandomChoices random) {

    private static final List<OperatorAction> FOR_PIPELINES = List.of(
            OperatorAction.CANCEL,
            OperatorAction.RETRY,
            OperatorAction.POSTPONE,
            OperatorAction.DELETE,
            OperatorAction.RETRY_FROM,
            OperatorAction.RETRY_FROM,
            OperatorAction.REPLACE);

    void act() {
        act(task -> true, random.pick(List.of(OperatorAction.values())));
    }

    /** Mostly sends a signal. */
    void actOnPipeline() {
        act(
                task -> task.job.behaviour() == SimulatedJob.Behaviour.PIPELINE || task.parent != null,
                random.oneIn(3) ? random.pick(FOR_PIPELINES) : OperatorAction.SIGNAL);
    }

    private void act(Predicate<GroundTruth.TaskRecord> among, OperatorAction action) {
        List<GroundTruth.TaskRecord> candidates = truth.tasks.values().stream()
                .filter(task -> task.status != null && task.status.state() != TaskState.SUCCEEDED)
                .filter(among)
                .toList();
        if (candidates.isEmpty()) {
            return;
        }
        GroundTruth.TaskRecord task = random.pick(candidates);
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
            case SIGNAL -> signal(task);
            case RETRY_FROM -> retryFrom(task, random.pick(SimulatedPipeline.STEPS));
            case REPLACE -> replace(task);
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

    private void signal(GroundTruth.TaskRecord task) {
        long value = random.generator().nextLong();
        boolean accepted = queue.signal(task.id, SimulatedPipeline.SIGNAL, value);
        if (accepted == (task.status.state() == TaskState.CANCELLED)) {
            throw new Violation(
                    "Signals arrive once", "%s is %s, and a signal returned %s.", task, task.status.state(), accepted);
        }
        task.unreadSignals.add(new GroundTruth.SentSignal(value, truth.system.now()));
    }

    private void retryFrom(GroundTruth.TaskRecord task, String step) {
        if (queue.tasks().withId(task.id).retryFrom(step).count() > 0) {
            forget(
                    task,
                    SimulatedPipeline.STEPS.subList(
                            SimulatedPipeline.STEPS.indexOf(step), SimulatedPipeline.STEPS.size()));
        }
    }

    /** The new payload differs only in its padding, so it has the same job. */
    private void replace(GroundTruth.TaskRecord task) {
        if (!task.job.kind().equals(WorkloadGenerator.PIPELINE) || !task.isUnfinished() || task.replaced) {
            return;
        }
        task.status.uniqueKey().ifPresent(key -> {
            String payload = task.job.task().payload();
            String other =
                    queue.payload(task.id, task.job.kind()).orElseThrow().equals(payload) ? payload + " " : payload;
            task.replaced = queue.enqueue(task.job
                                    .kind()
                                    .task(other)
                                    .uniqueBy(UniqueKey.of(key).replacing()))
                            .id()
                    != task.id;
            if (!task.replaced) {
                forget(task, SimulatedPipeline.STEPS);
                task.unreadSignals.clear();
            }
        });
    }

    private static void forget(GroundTruth.TaskRecord task, List<String> steps) {
        steps.forEach(task.finishedSteps::remove);
        if (steps.contains(SimulatedPipeline.CHILDREN)) {
            task.children.clear();
        }
    }

    private void pause(String name, Consumer<String> pause, Consumer<String> resume, Duration time) {
        pause.accept(name);
        truth.system.after(time, () -> resume.accept(name));
    }
}
