package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.worker.bulk.CallAssembler;
import dev.cordon.worker.claim.Claimer;
import dev.cordon.worker.claim.KindRestrictions;
import dev.cordon.worker.claim.RunLauncher;
import dev.cordon.worker.containment.DeathDetector;
import dev.cordon.worker.containment.Isolator;
import dev.cordon.worker.containment.OverloadThrottle;
import dev.cordon.worker.lifecycle.BatchJobEnd;
import dev.cordon.worker.lifecycle.Heartbeat;
import dev.cordon.worker.lifecycle.Lifecycle;
import dev.cordon.worker.lifecycle.MetricsSampler;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Loop;
import dev.cordon.worker.loop.StepId;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.IsolationLock;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.record.ActivityReporter;
import dev.cordon.worker.record.BackgroundRecorder;
import dev.cordon.worker.record.Recorder;
import dev.cordon.worker.record.RunFindings;
import dev.cordon.worker.run.CircuitBreakers;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.PrefetchEstimator;
import dev.cordon.worker.run.RunFactory;
import dev.cordon.worker.run.Runner;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.run.StuckRuns;
import dev.cordon.worker.run.Watchdog;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Shutdown;
import dev.cordon.worker.state.WorkerHealth;
import dev.cordon.worker.state.WorkerSettings;
import dev.cordon.worker.upkeep.DueWork;
import dev.cordon.worker.upkeep.HistoryTrimmer;
import dev.cordon.worker.upkeep.Poller;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Creates the parts of a worker, and puts its steps in three loops that cannot delay each other. It owns no thread.
 * {@link WorkerEvent} shows what wakes each step.
 *
 * <p>The steps that change tasks share the work loop, and their order matters. Outcomes and deaths are recorded, and
 * suspects are found, before more tasks are claimed.
 */
public final class Engine {
    private final WorkerSession session;
    private final Monitor monitor;
    private final ActivityLog activityLog;
    private final IsolationLock isolationLock;
    private final EventDispatcher events = new EventDispatcher();
    private final Shutdown shutdown;
    private final WorkerHealth health;
    private final Slots slots;
    private final CircuitBreakers breakers;
    private final KindRestrictions restrictions;
    private final Claimer claimer;
    private final BackgroundRecorder background;
    private final Recorder recorder;
    private final Lifecycle lifecycle;
    private final Heartbeat heartbeat;
    private final BatchJobEnd batchJobEnd;
    private final Loop workLoop;
    private final Loop heartbeatLoop;
    private final Loop watchLoop;

    /** @param newRunner creates the runner of a queue, given its concurrency */
    public Engine(
            WorkerDefinition definition,
            WorkerSession session,
            WorkerProcess process,
            BiFunction<Integer, EventDispatcher, Runner> newRunner,
            boolean untilIdle) {
        WorkerSettings settings = definition.settings();
        Platform platform = process.platform();
        this.session = session;
        monitor = definition.monitor();
        isolationLock = process.isolationLock();
        shutdown = new Shutdown(settings.drainTimeout(), platform, events);
        var identity = new CurrentIdentity(process, shutdown, events);
        activityLog = new ActivityLog(monitor, platform);
        health = new WorkerHealth(platform, monitor::onRestartNeeded);
        workLoop = new Loop("claim and record", settings.heartbeat(), process, events);
        heartbeatLoop = new Loop("send heartbeats", settings.heartbeat(), process, events);
        watchLoop = new Loop("watch its runs", settings.heartbeat(), process, events);

        // Running.
        breakers = new CircuitBreakers(settings, platform);
        var estimator = new PrefetchEstimator();
        slots = new Slots(settings.queues(), settings.maxHeldBytes(), estimator);
        var runFactory = new RunFactory(
                settings, session.handlers(), definition.encoder(), monitor, breakers, platform, shutdown, events);
        Map<String, Runner> runners = new HashMap<>();
        settings.queues().forEach((queue, concurrency) -> runners.put(queue, newRunner.apply(concurrency, events)));
        var stuckRuns = new StuckRuns(settings, runners, slots, health, events);
        var watchdog = new Watchdog(settings, platform, identity, shutdown, slots, stuckRuns, activityLog, events);

        // Recording.
        background = new BackgroundRecorder(session.heartbeats(), platform, events);
        var reporter = new ActivityReporter(session.upkeep(), platform, events);
        recorder = new Recorder(
                settings.lease(),
                session.runs(),
                platform.random(),
                identity,
                slots,
                estimator,
                background,
                new RunFindings(session.runs(), stuckRuns, health, activityLog, events),
                monitor,
                reporter,
                activityLog,
                events);

        // Claiming.
        var launcher = new RunLauncher(
                session.claims(), runFactory, slots, runners, new CallAssembler(runFactory, slots, runners));
        restrictions = new KindRestrictions(settings, slots, breakers, estimator, platform);
        claimer = new Claimer(
                settings.pollInterval(),
                session.claims(),
                process,
                identity,
                slots,
                estimator,
                restrictions,
                recorder,
                launcher,
                events);

        // Lifecycle.
        var metrics = new MetricsSampler(platform, identity, slots, stuckRuns, breakers, health, settings.heartbeat());
        lifecycle = new Lifecycle(
                settings,
                session.workers(),
                process,
                identity,
                shutdown,
                slots,
                metrics,
                health,
                reporter::reportLast,
                activityLog,
                events);
        heartbeat =
                new Heartbeat(settings, session.heartbeats(), platform, identity, metrics, workLoop::healthyAt, events);

        // Containment.
        var deathDetector =
                new DeathDetector(session.workers(), platform, identity, heartbeat::connectedFor, activityLog, events);
        var throttle = new OverloadThrottle(settings, session.workers(), platform, slots, events);
        var isolator = new Isolator(
                settings,
                session.isolation(),
                session.runs(),
                process,
                identity,
                slots,
                breakers,
                restrictions,
                claimer,
                launcher,
                health,
                activityLog,
                events);

        // Upkeep.
        UpkeepStore upkeep = session.upkeep();
        Duration interval = settings.storePollInterval();
        var fire = new DueWork(
                () -> fireSchedules(upkeep, settings), WorkerEvent.SCHEDULES_FIRED, interval, identity, events);
        var promote =
                new DueWork(() -> promote(upkeep, activityLog), WorkerEvent.TASKS_PROMOTED, interval, identity, events);
        var poller = new Poller(
                settings,
                session.polls(),
                session.runs(),
                session.batches(),
                identity,
                slots,
                isolator,
                throttle,
                events);
        var trimmer = new HistoryTrimmer(settings.heartbeat(), upkeep, platform, identity);
        batchJobEnd = new BatchJobEnd(
                settings, session.polls(), session.batches(), platform, identity, shutdown, slots, trimmer::isDone);

        workLoop.addEssential(StepId.RECORD, recorder)
                .addEssential(StepId.LIFECYCLE, lifecycle)
                .add(StepId.DETECT_DEATHS, deathDetector)
                .add(StepId.FIRE_SCHEDULES, fire)
                .add(StepId.PROMOTE, promote)
                .add(StepId.POLL, poller)
                .add(StepId.ISOLATE, isolator)
                .addEssential(StepId.CLAIM, claimer)
                .add(StepId.REPORT_ACTIVITY, reporter)
                .add(StepId.TRIM_HISTORY, trimmer);
        if (untilIdle) {
            workLoop.add(StepId.END_BATCH_JOB, batchJobEnd).onNewerSchema(batchJobEnd::fail);
            // If the first heartbeat is refused, the work loop never polls.
            heartbeatLoop.onNewerSchema(batchJobEnd::fail);
            health.onRestartNeeded(batchJobEnd::failUntilRestart);
        }
        heartbeatLoop
                .add(StepId.RECORD_IN_BACKGROUND, background)
                .add(StepId.HEARTBEAT, background.unavailableDuring(heartbeat));
        watchLoop.add(StepId.WATCHDOG, watchdog);
    }

    /** Joins on the caller's thread, so that the caller gets the exception if the store cannot be used. */
    public void open() {
        lifecycle.join();
        isolationLock.add(claimer);
    }

    /** Releases the isolation lock and closes the connections. Call it once the loops have ended. */
    public void close() {
        isolationLock.remove(claimer);
        session.close();
        activityLog.summarize();
        monitor.flush();
    }

    public Loop workLoop() {
        return workLoop;
    }

    public Loop heartbeatLoop() {
        return heartbeatLoop;
    }

    public Loop watchLoop() {
        return watchLoop;
    }

    public Shutdown shutdown() {
        return shutdown;
    }

    List<Execution> runs() {
        return slots.all();
    }

    public Optional<String> restartReason() {
        return health.restartReason();
    }

    public boolean breakersAdmitAll() {
        return breakers.admitAll();
    }

    /**
     * Listens for notifications, on the heartbeat loop's thread between its steps. Returns false at once if the thread
     * should instead wait to be woken.
     */
    public boolean listen(Duration timeout) {
        if (background.enterStandby()) {
            return false;
        }
        if (heartbeat.awaitWork(timeout)) {
            claimer.onNotification();
        }
        return true;
    }

    /** Makes every step that polls due now. */
    public void poll() {
        restrictions.clearDelays();
        events.report(WorkerEvent.POLL_REQUESTED);
    }

    /** Marks the worker healthy after a fake clock has jumped, so that the jump is not read as a stall. */
    public void afterClockJump() {
        workLoop.markHealthy();
        heartbeat.afterClockJump();
    }

    /** Returns the report of a batch job, or throws if the job ended because it cannot use the store. */
    public WorkReport report() {
        return batchJobEnd.report(recorder.succeeded());
    }

    private static UpkeepStore.Outcome fireSchedules(UpkeepStore store, WorkerSettings settings) {
        return store.fire(
                settings.scope(),
                schedule -> FireTimes.firing(
                        schedule,
                        settings.binding(schedule.status().kind()).kind().poison(),
                        settings.heartbeat()));
    }

    private static UpkeepStore.Outcome promote(UpkeepStore upkeep, ActivityLog activityLog) {
        UpkeepStore.Outcome outcome = upkeep.promote();
        outcome.expired().forEach(activityLog::transition);
        return outcome;
    }
}
