package dev.cordon.spi;

import dev.cordon.Schedule;

/** A declaration that has been checked, with the task that each tick is to run. */
public record NewSchedule(String name, Schedule schedule, NewTask task) {}
