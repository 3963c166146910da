package dev.cordon.worker.step;

/** The steps, waits and children of one run. */
public record RunSteps(WorkSteps work, WaitSteps waits, ChildSteps children) {}
