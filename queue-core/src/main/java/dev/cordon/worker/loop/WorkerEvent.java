package dev.cordon.worker.loop;

import static dev.cordon.worker.loop.StepId.CLAIM;
import static dev.cordon.worker.loop.StepId.DETECT_DEATHS;
import static dev.cordon.worker.loop.StepId.END_BATCH_JOB;
import static dev.cordon.worker.loop.StepId.FIRE_SCHEDULES;
import static dev.cordon.worker.loop.StepId.HEARTBEAT;
import static dev.cordon.worker.loop.StepId.ISOLATE;
import static dev.cordon.worker.loop.StepId.LIFECYCLE;
import static dev.cordon.worker.loop.StepId.POLL;
import static dev.cordon.worker.loop.StepId.PROMOTE;
import static dev.cordon.worker.loop.StepId.RECORD;
import static dev.cordon.worker.loop.StepId.RECORD_IN_BACKGROUND;
import static dev.cordon.worker.loop.StepId.REPORT_ACTIVITY;
import static dev.cordon.worker.loop.StepId.TRIM_HISTORY;
import static dev.cordon.worker.loop.StepId.WATCHDOG;

import java.util.List;

/** Lists the events that the parts of a worker report, each with the steps that it wakes. */
public enum WorkerEvent {
    // Joining, dying and shutting down.
    WORKER_JOINED(HEARTBEAT),
    FIRST_HEARTBEAT_SENT(DETECT_DEATHS),
    EARLIER_DEATHS_RECORDED(FIRE_SCHEDULES, TRIM_HISTORY, PROMOTE, POLL),
    WORKER_READY(CLAIM),
    HEARTBEAT_CONNECTION_FAILED(HEARTBEAT),
    RAN_OUT_OF_MEMORY(WATCHDOG),
    DECLARED_DEAD(WATCHDOG),
    RUNS_STOPPED_AFTER_DEATH(LIFECYCLE),
    IDENTITY_ENDED(RECORD, ISOLATE),
    SHUTDOWN_BEGAN(LIFECYCLE, ISOLATE, WATCHDOG),
    SHUTDOWN_ENDED(WATCHDOG),

    // Claiming and running.
    NEW_WORK_NOTIFIED(CLAIM),
    BECAME_IDLE(END_BATCH_JOB),
    RUN_TOLD_TO_STOP(RECORD),
    RUN_ENDED(RECORD),
    STUCK_THREAD_ENDED(WATCHDOG),
    STUCK_RUN_RETURNED(RECORD, CLAIM),

    // Recording.
    BACKGROUND_WRITE_QUEUED(RECORD_IN_BACKGROUND),
    BACKGROUND_WRITE_ENDED(RECORD),
    UNSUCCESSFUL_RUNS_RECORDED(PROMOTE),
    TICK_RECORDED(FIRE_SCHEDULES),
    SUCCESSES_LEFT_FOR_CLAIM(CLAIM),
    SUCCESSES_TAKEN_BACK(RECORD),
    SLOTS_FREED(CLAIM, ISOLATE, LIFECYCLE),
    SLOTS_FREED_BY_CLAIM(ISOLATE, LIFECYCLE),
    RECORDING_RECOVERED(CLAIM),
    FIRST_RUN_COUNTED(REPORT_ACTIVITY),

    // Polling and upkeep.
    SILENT_WORKER_FOUND(DETECT_DEATHS),
    TASK_DUE_SOON(PROMOTE),
    SCHEDULE_DUE_SOON(FIRE_SCHEDULES),
    SCHEDULES_FIRED(PROMOTE),
    TASKS_PROMOTED(CLAIM),
    UNKNOWN_RUNS_HANDED_BACK(CLAIM),
    BATCHES_ENDED(CLAIM, END_BATCH_JOB),

    // Containment.
    DEATH_RECORDED(PROMOTE, POLL, CLAIM),
    ISOLATION_CANDIDATES_UPDATED(ISOLATE),
    ISOLATED_RUN_ENDED(POLL),
    CLAIMS_ALLOWED_AFTER_ISOLATION(CLAIM),
    WITHHELD_SLOTS_RESTORED(CLAIM),

    // Only a stepped worker reports this. It wakes every step that also runs at an interval.
    POLL_REQUESTED(HEARTBEAT, LIFECYCLE, POLL, ISOLATE, CLAIM, REPORT_ACTIVITY, END_BATCH_JOB, WATCHDOG);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<StepId> wakes;

    WorkerEvent(StepId... wakes) {
        this.wakes = List.of(wakes);
    }

    List<StepId> wakes() {
        return wakes;
    }
}
