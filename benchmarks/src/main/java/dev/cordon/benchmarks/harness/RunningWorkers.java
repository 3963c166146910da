package dev.cordon.benchmarks.harness;

import dev.cordon.benchmarks.agent.Work;
import java.util.List;
import java.util.stream.LongStream;

/** Running workers, with a clock that started just before they did. Closing it stops them. */
public final class RunningWorkers implements AutoCloseable {
    private static final int POLL_MILLIS = 5;
    private static final int TIMEOUT_SECONDS = 60;

    private final Stopwatch clock = new Stopwatch();
    private final List<AgentProcess> workers;

    public RunningWorkers(AgentProcess worker) {
        this(List.of(worker));
    }

    public RunningWorkers(List<AgentProcess> workers) {
        this(workers, Work.PLAIN);
    }

    public RunningWorkers(AgentProcess worker, Work work) {
        this(List.of(worker), work);
    }

    public RunningWorkers(List<AgentProcess> workers, Work work) {
        this.workers = workers;
        tellAll("start", work);
    }

    public double seconds() {
        return clock.seconds();
    }

    /** How many tasks each worker's handler has run. Asking costs the database nothing. */
    public long[] shares() {
        return workers.stream().mapToLong(worker -> worker.number("handled")).toArray();
    }

    public long handled() {
        return LongStream.of(shares()).sum();
    }

    /** The tasks that the first worker has handled in each second, by its own clock, since its first run began. */
    public double rate() {
        long[] tasksAndMicros = workers.get(0).call("progress");
        return tasksAndMicros[0] * 1e6 / tasksAndMicros[1];
    }

    /** Waits until a run has begun on the first worker. */
    public void awaitFirstRun() throws InterruptedException {
        Stopwatch stalled = new Stopwatch();
        while (workers.get(0).call("progress")[1] == 0) {
            pause(stalled, "No run began");
        }
    }

    /** Waits until the handlers have run this many tasks, and returns how many they have. */
    public long awaitHandled(long tasks) throws InterruptedException {
        return awaitHandled(tasks, Double.POSITIVE_INFINITY);
    }

    /** Like {@link #awaitHandled(long)}, but only until the clock shows {@code capSeconds}. */
    public long awaitHandled(long tasks, double capSeconds) throws InterruptedException {
        long handled = handled();
        Stopwatch stalled = new Stopwatch();
        while (handled < tasks && seconds() < capSeconds) {
            pause(stalled, "No task was handled");
            long before = handled;
            handled = handled();
            if (handled > before) {
                stalled = new Stopwatch();
            }
        }
        return handled;
    }

    /**
     * Waits until the database shows nothing left to do. It is first asked once the handlers have run every task.
     *
     * @return the clock as the last query began: it sees the database as of then, however long it scans
     */
    public double awaitDone(long tasks) throws InterruptedException {
        awaitHandled(tasks);
        Stopwatch stalled = new Stopwatch();
        double asked = seconds();
        while (workers.get(0).number("unfinished") > 0) {
            pause(stalled, "Handled tasks stayed unfinished");
            asked = seconds();
        }
        return asked;
    }

    /** Waits until the handlers have run this many tasks, and the database shows the given agent as many waiting. */
    public void awaitWaiting(long tasks, AgentProcess asker) throws InterruptedException {
        awaitHandled(tasks);
        Stopwatch stalled = new Stopwatch();
        while (asker.number("waiting") != tasks) {
            pause(stalled, "Not all handled tasks were waiting");
        }
    }

    @Override
    public void close() {
        tellAll("stop");
    }

    private void tellAll(Object... command) {
        workers.forEach(worker -> worker.send(command));
        workers.forEach(AgentProcess::receive);
    }

    private static void pause(Stopwatch stalled, String problem) throws InterruptedException {
        if (stalled.seconds() > TIMEOUT_SECONDS) {
            throw new IllegalStateException("%s for %s seconds.".formatted(problem, TIMEOUT_SECONDS));
        }
        Thread.sleep(POLL_MILLIS);
    }
}
