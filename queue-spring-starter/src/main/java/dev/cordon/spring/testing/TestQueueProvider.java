package dev.cordon.spring.testing;

import dev.cordon.PayloadCodec;
import dev.cordon.QueueListener;
import dev.cordon.spi.Monitor;
import dev.cordon.spring.worker.WorkerLifecycleBean;
import dev.cordon.testkit.TestQueue;
import java.time.Instant;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.test.context.event.AfterTestMethodEvent;
import org.springframework.test.context.support.DependencyInjectionTestExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Gives each test method an empty queue, since Spring reuses a context for many test methods. */
public final class TestQueueProvider implements SmartInitializingSingleton, ApplicationListener<AfterTestMethodEvent> {
    private static final Instant START = TestQueue.inMemory().now();

    private final PayloadCodec codec;
    private final ObjectProvider<WorkerLifecycleBean> worker;
    private final ObjectProvider<QueueListener> listeners;
    private volatile TestQueue current;

    public TestQueueProvider(
            PayloadCodec codec, ObjectProvider<WorkerLifecycleBean> worker, ObjectProvider<QueueListener> listeners) {
        this.codec = codec;
        this.worker = worker;
        this.listeners = listeners;
        this.current = TestQueue.inMemory(START, codec);
    }

    public TestQueue current() {
        return current;
    }

    /** Listeners are connected only now, since a listener may itself need the queue. */
    @Override
    public void afterSingletonsInstantiated() {
        connectListeners();
    }

    @Override
    public void onApplicationEvent(AfterTestMethodEvent event) {
        worker.ifAvailable(WorkerLifecycleBean::stop);
        current = TestQueue.inMemory(START, codec);
        connectListeners();
        worker.ifAvailable(TestQueueProvider::startOutsideTransaction);
        // For a test class that keeps one instance for all of its methods.
        event.getTestContext()
                .setAttribute(DependencyInjectionTestExecutionListener.REINJECT_DEPENDENCIES_ATTRIBUTE, true);
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** A {@code @Transactional} test rolls back later, and that must not remove the next test's schedules. */
    private static void startOutsideTransaction(WorkerLifecycleBean lifecycle) {
        boolean active = TransactionSynchronizationManager.isActualTransactionActive();
        TransactionSynchronizationManager.setActualTransactionActive(false);
        try {
            lifecycle.start();
        } finally {
            TransactionSynchronizationManager.setActualTransactionActive(active);
        }
    }

    private void connectListeners() {
        listeners
                .orderedStream()
                .filter(listener -> !(listener instanceof Monitor))
                .forEach(current::listen);
    }
}
