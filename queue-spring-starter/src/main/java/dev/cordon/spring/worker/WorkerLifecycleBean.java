package dev.cordon.spring.worker;

import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.spring.schedule.DeclaredSchedules;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.util.function.SingletonSupplier;

/**
 * Runs this node's worker from when the application is ready until it begins to close.
 *
 * <p>The drain is the first step of closing, and blocks. Spring would give an asynchronous stop only 30
 * seconds, and by then has stopped executors and clients that handlers may still need.
 */
public final class WorkerLifecycleBean implements SmartInitializingSingleton, SmartLifecycle, SmartApplicationListener {
    private static final Logger log = LoggerFactory.getLogger(WorkerLifecycleBean.class);

    private final ApplicationContext context;
    private final WorkQueue queue;
    private final WorkerConfigurer configurer;
    private final Supplier<DeclaredSchedules> schedules;

    private volatile @Nullable Worker worker;
    private @Nullable LivenessReporter liveness;
    private boolean ready;
    private volatile boolean paused;
    private volatile boolean running;

    public WorkerLifecycleBean(
            ApplicationContext context,
            WorkQueue queue,
            WorkerConfigurer configurer,
            Supplier<DeclaredSchedules> schedules) {
        this.context = context;
        this.queue = queue;
        this.configurer = configurer;
        this.schedules = SingletonSupplier.of(schedules);
        // Only SpringApplication, which registers its arguments, publishes ApplicationReadyEvent.
        this.ready = !context.containsLocalBean("springApplicationArguments");
    }

    /** Validates the settings before anything is stored or started. */
    @Override
    public void afterSingletonsInstantiated() {
        var unusedWorker = configurer.configure(queue);
        var unusedSchedules = schedules.get();
        configurer.warnOfOtherQueues();
    }

    @Override
    public synchronized void start() {
        running = true;
        paused = false;
        schedules.get().storeIn(queue);
        startWorkerIfDue();
    }

    @Override
    public void stop() {
        Worker stopping;
        synchronized (this) {
            running = false;
            stopping = worker;
            if (liveness != null) {
                liveness.close();
            }
        }
        // Outside the lock, since a handler may itself be stopping the application.
        if (stopping != null) {
            log.info("The worker is draining.");
            stopping.close();
        }
        synchronized (this) {
            if (Objects.equals(worker, stopping)) {
                worker = null;
            }
        }
    }

    /** Stops the worker until {@link #resume}, if it is running. */
    public void pause() {
        if (running) {
            paused = true;
            stop();
        }
    }

    public void resume() {
        if (paused) {
            start();
        }
    }

    /** Why this node's worker needs the application to be restarted, if it does. */
    public Optional<String> restartReason() {
        return Optional.ofNullable(worker).flatMap(Worker::restartReason);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        // The events of child contexts, such as that of a management port, come here too.
        if (event instanceof ApplicationReadyEvent it
                && it.getApplicationContext().equals(context)) {
            becomeReady();
        } else if (event instanceof ContextClosedEvent it
                && it.getApplicationContext().equals(context)) {
            stop();
        }
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return ApplicationReadyEvent.class.isAssignableFrom(type) || ContextClosedEvent.class.isAssignableFrom(type);
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    private synchronized void becomeReady() {
        ready = true;
        startWorkerIfDue();
    }

    private void startWorkerIfDue() {
        if (ready && running && worker == null) {
            worker = configurer.configure(queue).map(WorkerBuilder::start).orElse(null);
            if (worker != null) {
                liveness = LivenessReporter.start(context, this::restartReason);
            }
        }
    }
}
