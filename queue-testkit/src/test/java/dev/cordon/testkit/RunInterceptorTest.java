package dev.cordon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Bulk;
import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.RunInterceptor;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkerBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunInterceptorTest {
    static final TaskKind<String> GREET = TaskKind.of("greet", String.class);

    final TestQueue test = TestQueue.inMemory();
    final List<String> seen = new ArrayList<>();

    private RunInterceptor noting(String name) {
        return (payload, run, next) -> {
            seen.add(name + " " + payload);
            try {
                next.proceed();
            } finally {
                seen.add("end of " + name);
            }
        };
    }

    private String errorWith(RunInterceptor... interceptors) {
        long id = test.enqueue(GREET.task("Ada")).id();
        WorkerBuilder worker = test.worker().handle(GREET, (name, run) -> seen.add("handler"));
        List.of(interceptors).forEach(worker::intercept);
        worker.start();
        test.runDue();
        return test.find(id).orElseThrow().lastError().orElseThrow();
    }

    @Test
    void theyNestInOrderAndSeeTheHandlersOwnRun() {
        List<Run> runs = new ArrayList<>();
        test.enqueue(GREET.task("Ada"));
        test.worker()
                .intercept(noting("outer"))
                .handle(GREET, (name, run) -> runs.add(run))
                .intercept(noting("inner"))
                .intercept((payload, run, next) -> {
                    runs.add(run);
                    next.proceed();
                })
                .start();

        test.runDue();

        assertThat(seen).containsExactly("outer Ada", "inner Ada", "end of inner", "end of outer");
        assertThat(runs.get(0)).isSameAs(runs.get(1));
        test.assertThat(GREET, "Ada").is(TaskState.SUCCEEDED);
    }

    @Test
    void oneThatDoesNotProceedFailsTheRun() {
        assertThat(errorWith((payload, run, next) -> {})).contains("Interceptor 1 of 1 did not call proceed()");
        assertThat(seen).isEmpty();
    }

    @Test
    void catchingTheRefusalOfAnotherIsNoSuccess() {
        RunInterceptor catching = (payload, run, next) -> {
            try {
                next.proceed();
            } catch (IOException e) {
                seen.add("caught");
            }
        };

        assertThat(errorWith(catching, (payload, run, next) -> {
                    throw new IOException();
                }))
                .contains("Interceptor 2 of 2");
        assertThat(seen).containsExactly("caught");
    }

    @Test
    void theHandlerIsNotCalledTwice() {
        assertThat(errorWith((payload, run, next) -> {
                    next.proceed();
                    next.proceed();
                }))
                .contains("at most once");
        assertThat(seen).containsExactly("handler");
    }

    @Test
    void theHandlerIsNotCalledAfterTheRun() {
        List<RunInterceptor.Next> kept = new ArrayList<>();
        errorWith((payload, run, next) -> kept.add(next));

        assertThatThrownBy(() -> kept.get(0).proceed()).hasMessageContaining("before it returns");
        assertThat(seen).isEmpty();
    }

    @Test
    void inABulkCallTheySurroundTheWorkForEachItemAndARefusalFailsOnlyThatItem() {
        test.enqueueAll(List.of(GREET.task("Ada"), GREET.task("Eve")));
        test.worker()
                .intercept((payload, run, next) -> {
                    if (payload.equals("Eve")) {
                        throw new PermanentFailure("not allowed");
                    }
                    next.proceed();
                })
                .intercept(noting("inner"))
                .handleBulk(
                        GREET,
                        Bulk.of(10),
                        items ->
                                items.forEach(item -> seen.add("done: " + item.process((name, run) -> seen.add(name)))))
                .start();

        test.runDue();

        assertThat(seen).containsExactly("inner Ada", "Ada", "end of inner", "done: true", "done: false");
        test.assertThat(GREET, "Ada").is(TaskState.SUCCEEDED);
        test.assertThat(GREET, "Eve").is(TaskState.FAILED);
    }
}
