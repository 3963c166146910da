package dev.cordon.spi;

/** What applications and operators do to a store, split by role. */
public interface Operations {
    Intake intake();

    Ledger ledger();

    Controls controls();

    Timetable timetable();

    BatchBook batches();
}
