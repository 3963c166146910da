package dev.cordon.spring.testing;

import dev.cordon.spring.worker.WorkerLifecycleBean;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.core.Ordered;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/**
 * Pauses the workers of the cached test contexts that no test is using, since they would take the tasks of a test whose
 * context is on the same database. Spring 6 leaves cached contexts running. Spring's test framework finds this listener
 * in {@code spring.factories}.
 */
final class TestContextWorkers implements TestExecutionListener, Ordered {
    /** After dependency injection, which loads the context, and before a {@code @Transactional} test's transaction. */
    private static final int ORDER = 3500;

    // Static, like Spring's cache of contexts. Both are guarded by this class's lock.
    private static final Set<WorkerLifecycleBean> unpaused = new HashSet<>();
    private static final Map<Thread, Use> uses = new HashMap<>();

    private record Use(Class<?> testClass, Collection<WorkerLifecycleBean> workers) {}

    @Override
    public void beforeTestClass(TestContext test) {
        switchTo(test);
    }

    /** The context of a class that only encloses {@code @Nested} tests is loaded, but has no test method. */
    @Override
    public void prepareTestInstance(TestContext test) {
        Collection<WorkerLifecycleBean> workers = workersOf(test);
        synchronized (TestContextWorkers.class) {
            unpaused.addAll(workers);
        }
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        switchTo(test);
    }

    /** The workers keep running until the next switch, since the next class often has the same context. */
    @Override
    public void afterTestClass(TestContext test) {
        synchronized (TestContextWorkers.class) {
            uses.values().removeIf(use -> use.testClass().equals(test.getTestClass()));
        }
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    private static void switchTo(TestContext test) {
        Collection<WorkerLifecycleBean> workers = workersOf(test);
        synchronized (TestContextWorkers.class) {
            uses.put(Thread.currentThread(), new Use(test.getTestClass(), workers));
            Set<WorkerLifecycleBean> idle = new HashSet<>(unpaused);
            uses.values().forEach(use -> idle.removeAll(use.workers()));
            idle.forEach(WorkerLifecycleBean::pause);
            unpaused.removeAll(idle);
            unpaused.addAll(workers);
            workers.forEach(WorkerLifecycleBean::resume);
        }
    }

    private static Collection<WorkerLifecycleBean> workersOf(TestContext test) {
        return test.hasApplicationContext()
                ? BeanFactoryUtils.beansOfTypeIncludingAncestors(
                                test.getApplicationContext(), WorkerLifecycleBean.class, false, false)
                        .values()
                : List.of();
    }
}
