package dev.cordon.spring;

import dev.cordon.PayloadCodec;
import dev.cordon.QueueListener;
import dev.cordon.spi.Monitor;
import dev.cordon.testkit.TestQueue;
import java.time.Instant;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.test.context.event.AfterTestMethodEvent;
import org.springframework.test.context.support.DependencyInjectionTestExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Gives each test method an empty queue, since Spring keeps a context for many. */
final class TestQueues implements SmartInitializingSingleton, ApplicationListener<AfterTestMethodEvent> {
    private static final Instant START = TestQueue.inMemory().now();

    private final PayloadCodec codec;
    private final ObjectProvider<WorkerLifecycle> worker;
    private final ObjectProvider<QueueListener> listeners;
    private volatile TestQueue current;

    TestQueues(PayloadCodec codec, ObjectProvider<WorkerLifecycle> worker, ObjectProvider<QueueListener> listeners) {
        this.codec = codec;
        this.worker = worker;
        this.listeners = listeners;
        this.current = TestQueue.inMemory(START, codec);
    }

    TestQueue current() {
        return current;
    }

    /** Not sooner, since a listener may itself need the queue. */
    @Override
    public void afterSingletonsInstantiated() {
        connectListeners();
    }

    @Override
    public void onApplicationEvent(AfterTestMethodEvent event) {
        worker.ifAvailable(WorkerLifecycle::stop);
        current = TestQueue.inMemory(START, codec);
        connectListeners();
        worker.ifAvailable(TestQueues::startOutsideTransaction);
        // For a test class that keeps one instance for all of its methods.
        event.getTestContext()
                .setAttribute(DependencyInjectionTestExecutionListener.REINJECT_DEPENDENCIES_ATTRIBUTE, true);
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** A {@code @Transactional} test has yet to roll back, and must not take the next test's schedules with it. */
    private static void startOutsideTransaction(WorkerLifecycle lifecycle) {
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
