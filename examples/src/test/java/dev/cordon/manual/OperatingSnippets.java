package dev.cordon.manual;

import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import java.time.Duration;
import java.time.Instant;

/** For docs/operating.md. */
class OperatingSnippets extends Snippets {
    static final TaskKind<Report> INVOICE = TaskKind.of("invoice", Report.class)
            .retention(Retention.defaults().maxAge(Duration.ofDays(7)).maxCount(1_000_000));
    static final TaskKind<Fetch> PING = TaskKind.of("ping", Fetch.class).retention(Retention.none());

    void looking(long id, Instant from) {
        queue.find(id); // state, counters, times, worker, last error
        queue.history(id); // its latest 25 failures, interruptions and interventions
        queue.tasks().ofKind("fetch").inState(TaskState.FAILED).list(100); // by id; after(lastId) gives the next page
        queue.tasks().inQueue("bulk").count();
        queue.tasks().suspects().list(TaskSelection.Order.NEWEST, 20); // or LARGEST, LONGEST_RUNNING
        queue.throughput(from, Duration.ofMinutes(1), 60); // successes and final failures in each minute
        queue.deaths(); // newest first, each with its tasks, host, pid, heap and cause
        queue.workers();
        queue.kinds(); // open, on trial or held

        queue.tasks().containing("example.org").list(20); // in a key, the history, or a payload's first 2 KiB
        queue.tasks().withId(id).payloads(1, 4096); // a RawPayload, cut off after 4,096 bytes
    }

    void changing(long id) {
        queue.tasks().withId(id).release();
        queue.tasks().ofKind("fetch").inState(TaskState.FAILED).retry();

        queue.pauses().pauseQueue("bulk"); // and resumeQueue
        queue.pauses().pauseKind("fetch"); // and resumeKind
    }
}
