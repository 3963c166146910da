package dev.cordon.spi;

/** What applications and operators do to a store, split by role. */
public interface ClientStore {
    Enqueuer enqueuer();

    TaskQueries queries();

    TaskAdmin admin();

    ScheduleStore schedules();

    BatchStore batches();
}
