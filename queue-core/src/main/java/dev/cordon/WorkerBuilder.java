package dev.cordon;

import java.time.Duration;
import java.util.function.Consumer;

/** Configures a worker. A worker claims only the kinds that it handles, in the queues that it serves. */
public interface WorkerBuilder {
    <T> WorkerBuilder handle(TaskKind<T> kind, Handler<? super T> handler);

    /** Handles a kind whose handler returns a result. */
    <T, R> WorkerBuilder handle(ResultKind<T, R> kind, ResultHandler<? super T, ? extends R> handler);

    /** Handles several tasks of a kind in each call. A call uses one slot, and the kind's timeout applies to the whole call. */
    <T> WorkerBuilder handleBulk(TaskKind<T> kind, Bulk bulk, BulkHandler<T> handler);

    /** Adds an interceptor around all handlers of this worker, whenever they were added. The first is the outermost. */
    WorkerBuilder intercept(RunInterceptor interceptor);

    /**
     * Serves the {@linkplain TaskKind#queue() own queue} of each handled kind, with this many tasks at once in each. A
     * worker that calls neither this nor {@link #queue} does so with 8.
     */
    WorkerBuilder concurrency(int concurrency);

    /** Serves the named queue, with this many tasks at once. */
    WorkerBuilder queue(String name, int concurrency);

    /** Runs handlers on virtual threads if the JDK has them (21 and up). Off by default. */
    WorkerBuilder virtualThreads(boolean enabled);

    /**
     * The encoded size of the payloads held at once: a sixteenth of the heap by default. Queues share it in proportion
     * to their concurrency, and a queue with any of its share left takes at least one task.
     */
    WorkerBuilder maxHeldBytes(long bytes);

    /** How long running tasks get to finish when the worker stops: 20 seconds by default. */
    WorkerBuilder drainTimeout(Duration timeout);

    /** Whether SIGTERM and any other orderly exit of the JVM close the worker. On by default. */
    WorkerBuilder shutdownHook(boolean enabled);

    /** The longest that an idle worker goes without looking for work: 1 second by default. */
    WorkerBuilder pollInterval(Duration interval);

    /**
     * How often the worker sends a heartbeat: every second by default. A killed process is declared dead after three
     * missed heartbeats, and its tasks return one heartbeat apart.
     */
    WorkerBuilder heartbeat(Duration interval);

    /**
     * How long a frozen or cut-off worker keeps its tasks: 30 seconds by default, 1 hour under a debugger, and at least
     * three heartbeats.
     */
    WorkerBuilder lease(Duration lease);

    /** How long a suspect runs alone before other work joins it, unless it has killed later than that: 10 minutes by default. */
    WorkerBuilder isolationLimit(Duration limit);

    /**
     * Starts the worker.
     *
     * @throws StoreException if the database cannot be reached now; a started worker keeps running through later
     *     outages
     */
    Worker start();

    /**
     * Runs a worker until no work is left, then closes it. It waits for retries, for tasks that other workers own, and
     * for tasks due within a minute. It does not wait for quarantined tasks, held kinds, blocked keys or longer delays.
     *
     * @throws StoreException if the database cannot be reached at the start, or a later release changes the schema
     * @throws InterruptedException if the calling thread is interrupted; the worker is closed first
     */
    WorkReport runUntilIdle() throws InterruptedException;

    /**
     * Runs a worker until a batch has ended, and its follow-up too if this worker can run it, then closes it. It also
     * returns if the batch {@linkplain BatchStatus#stuck() is stuck}, or the worker is closed. It runs any other task
     * that it can meanwhile.
     *
     * @throws IllegalArgumentException if there is no such batch
     * @throws StoreException as for {@link #runUntilIdle}
     * @throws InterruptedException if the calling thread is interrupted; the worker is closed first
     */
    BatchStatus runUntilEnded(String batch) throws InterruptedException;

    /**
     * Like {@link #runUntilEnded(String)}, and passes the batch's status to a callback on the calling thread: at the
     * start, about once a heartbeat while the database can be reached, and at the end. If the callback throws, the worker
     * is closed and this method throws the same.
     */
    BatchStatus runUntilEnded(String batch, Consumer<? super BatchStatus> progress) throws InterruptedException;
}
