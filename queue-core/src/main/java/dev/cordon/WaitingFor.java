package dev.cordon;

import java.util.List;

/**
 * What a task waits for. The wait ends by {@link TaskStatus#runAt()} at the latest, unless it is for children.
 *
 * @param step the name of the wait
 * @param signals the names of the signals, any one of which ends it
 */
public record WaitingFor(String step, StepStatus.Type type, List<String> signals) {
    public WaitingFor {
        signals = List.copyOf(signals);
    }
}
