package dev.cordon.spi;

/** The store operations that applications and operators use, split by role. */
public interface ClientStore {
    Enqueuer enqueuer();

    TaskQueries queries();

    TaskAdmin admin();

    ScheduleStore schedules();

    BatchStore batches();
}
