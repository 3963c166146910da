package dev.cordon.testkit.memory;

import dev.cordon.JacksonCodec;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.Task;
import dev.cordon.TaskSelection;
import dev.cordon.WorkQueue;
import dev.cordon.encoding.Encoder;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.RunId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The part of {@link RandomCalls} that concerns steps, waits, signals, children and results. */
record RandomStepCalls(
        Random random, TaskStore store, WorkQueue queue, WorkerSession session, Supplier<Task<String>> tasks) {
    private static final String CHILDREN = "parts";
    private static final List<String> SIGNALS = List.of("yes", "no");

    /** A step's number is its place here. */
    private static final List<String> STEPS =
            List.of("work", CHILDREN, "signal", "any", "sleep", "all", "more work", "other signal");

    /** Makes a few of a handler's calls for each run. */
    Object run(long worker, List<RunId> runs) {
        List<Object> results = new ArrayList<>();
        for (RunId run : runs) {
            for (int calls = 1 + random.nextInt(3); calls > 0; calls--) {
                results.add(call(worker, run, anyStep()));
            }
            results.add(session.handlers().readSteps(run.task(), null).stream()
                    .sorted(Comparator.comparing(StoredStep::number))
                    .map(RandomStepCalls::comparable)
                    .toList());
        }
        return results;
    }

    Object signal(long task) {
        return queue.signal(task, Signal.of(SIGNALS.get(random.nextInt(2)), Integer.class), random.nextInt(100));
    }

    Object retryFromStep(TaskSelection some) {
        return some.retryFrom(anyStep());
    }

    /** All that can be read of a task's steps. */
    List<Object> dump(long task) {
        List<StepStatus> steps = queue.steps(task);
        return List.of(
                task,
                steps,
                Stream.concat(steps.stream().map(StepStatus::name), Stream.of(StoredStep.RESULT))
                        .map(step -> store.queries().stepValue(task, step).map(Arrays::toString))
                        .toList(),
                session.handlers().children(task, CHILDREN).stream()
                        .map(child -> List.of(
                                child.id(),
                                child.kind(),
                                child.state(),
                                child.hasResult(),
                                Arrays.toString(child.result())))
                        .toList(),
                session.handlers().givenUp(task));
    }

    private Object call(long worker, RunId run, String step) {
        Duration time = Duration.ofSeconds(random.nextInt(3) * 200L);
        int number = STEPS.indexOf(step) + 1;
        return switch (step) {
            case "work", "more work" -> work(worker, run, step, number);
            case CHILDREN -> start(worker, run);
            case "sleep" -> await(worker, run, new NewWait(step, number, StepStatus.Type.SLEEP, time, List.of(), null));
            case "any", "all" ->
                List.of(
                        start(worker, run),
                        await(
                                worker,
                                run,
                                new NewWait(
                                        step,
                                        number,
                                        step.equals("any") ? StepStatus.Type.ANY_CHILD : StepStatus.Type.ALL_CHILDREN,
                                        null,
                                        List.of(),
                                        CHILDREN)));
            default ->
                await(
                        worker,
                        run,
                        new NewWait(
                                step,
                                number,
                                StepStatus.Type.SIGNAL,
                                time,
                                SIGNALS.subList(random.nextInt(2), 2),
                                null));
        };
    }

    private boolean work(long worker, RunId run, String step, int number) {
        byte[] value = {(byte) random.nextInt(100)};
        Map<String, Long> counts = random.nextBoolean() ? Map.of("rows", 1L + random.nextInt(9)) : Map.of();
        Duration took = Duration.ofMillis(random.nextInt(1000));
        if (random.nextInt(3) == 0) {
            StepStatus.State state = random.nextBoolean() ? StepStatus.State.RUNNING : StepStatus.State.FAILED;
            session.handlers().noteStep(worker, run, new NewStep(step, number, state, took, null, Map.of()));
            return true;
        }
        return session.handlers()
                .saveStep(
                        worker,
                        run,
                        random.nextBoolean()
                                ? NewStep.result(value, counts)
                                : new NewStep(step, number, StepStatus.State.DONE, took, value, counts),
                        null);
    }

    /**
     * A task whose payload can be replaced starts none. The store in memory would end them with the replacement, and PostgreSQL
     * only marks them, for upkeep to end.
     */
    private boolean start(long worker, RunId run) {
        if (queue.find(run.task())
                .filter(task -> task.uniqueKey().or(task::schedule).isEmpty())
                .isEmpty()) {
            return false;
        }
        List<NewTask> children = Stream.generate(tasks)
                .limit(1 + random.nextInt(2))
                .map(new Encoder(new JacksonCodec())::task)
                .toList();
        return session.handlers().startChildren(worker, run, CHILDREN, STEPS.indexOf(CHILDREN) + 1, children);
    }

    /** Mostly, a wait that is not over ends the run at once. */
    private Object await(long worker, RunId run, NewWait wait) {
        Optional<StoredStep> stored = session.handlers().await(worker, run, wait);
        return List.of(
                stored.map(RandomStepCalls::comparable),
                stored.filter(step -> !step.done() && random.nextInt(4) > 0)
                        .map(step -> Objects.requireNonNullElse(step.dueIn(), Duration.ofDays(1)))
                        .map(atMost ->
                                session.runs().finish(worker, List.of(run), task -> RetryPolicy.await(task, atMost))));
    }

    private String anyStep() {
        return STEPS.get(random.nextInt(STEPS.size()));
    }

    private static List<Object> comparable(StoredStep step) {
        return Arrays.asList(
                step.name(),
                step.number(),
                step.type(),
                step.done(),
                Arrays.toString(step.value()),
                step.signal(),
                step.childId(),
                step.dueIn());
    }
}
