package dev.cordon.spi.schedule;

import dev.cordon.Schedule;
import dev.cordon.spi.task.NewTask;

/** A declaration that has been checked, with the task that each tick is to run. */
public record NewSchedule(String name, Schedule schedule, NewTask task) {}
