package dev.cordon.it.fault.support;

import dev.cordon.Death;
import dev.cordon.TaskState;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The results of a drill, collected once its work has ended.
 *
 * @param receipts the enqueues that were acknowledged
 * @param states where the queue says that each task is
 * @param entries what the database accepted, by task
 * @param events what the handlers did, by task
 * @param deaths the deaths that the queue recorded
 * @param faults what the drill did to processes
 */
public record DrillResults(
        List<LoadGenerator.Receipt> receipts,
        Map<Long, TaskState> states,
        Map<Long, List<LedgerEntry>> entries,
        Map<Long, List<HandlerEvent>> events,
        List<Death> deaths,
        List<InjectedFault> faults) {

    /** A fault that may kill a worker. If it is {@code fatal}, the queue must record a death. */
    record InjectedFault(long pid, boolean fatal) {}

    long count(long task, LedgerEntry.Type type) {
        return entries.getOrDefault(task, List.of()).stream()
                .filter(entry -> entry.type() == type)
                .count();
    }

    public Stream<HandlerEvent> events(long task, HandlerEvent.Type type) {
        return events.getOrDefault(task, List.of()).stream().filter(event -> event.type() == type);
    }

    public Stream<HandlerEvent> events(HandlerEvent.Type type) {
        return events.keySet().stream().flatMap(task -> events(task, type));
    }

    String summary() {
        Map<Boolean, Long> quarantined = receipts.stream()
                .filter(receipt -> states.get(receipt.id()) == TaskState.QUARANTINED)
                .collect(Collectors.partitioningBy(
                        receipt -> receipt.payload().act().isHealthy(), Collectors.counting()));
        return "%s tasks, %s runs, %s deaths, %s interruptions, %s writes refused; quarantined: %s bad tasks, %s healthy"
                .formatted(
                        receipts.size(),
                        events(HandlerEvent.Type.STARTED).count(),
                        deaths.size(),
                        deaths.stream().mapToInt(death -> death.tasks().size()).sum(),
                        events(HandlerEvent.Type.REFUSED).count(),
                        quarantined.get(false),
                        quarantined.get(true));
    }
}
