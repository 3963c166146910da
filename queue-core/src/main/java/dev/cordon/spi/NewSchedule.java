package dev.cordon.spi;

import dev.cordon.Schedule;

/**
 * A declaration that has been checked, with the task that each tick is to run.
 *
 * @param whileOpen whether it fires only while a store through which it was so declared is open
 */
public record NewSchedule(String name, Schedule schedule, NewTask task, boolean whileOpen) {}
