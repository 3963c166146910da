package dev.cordon.it.fault;

import dev.cordon.Death;
import dev.cordon.TaskState;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that is known of a drill once its work has ended.
 *
 * @param receipts what the publisher was promised
 * @param states where the queue says that each task is
 * @param entries what the database accepted, by task
 * @param remarks what the handlers did, by task
 * @param deaths the deaths that the queue recorded
 * @param strikes what the drill did to processes
 */
record Evidence(
        List<Load.Receipt> receipts,
        Map<Long, TaskState> states,
        Map<Long, List<Entry>> entries,
        Map<Long, List<Remark>> remarks,
        List<Death> deaths,
        List<Strike> strikes) {

    /** Something that may kill a worker. If it is {@code fatal}, the queue must record a death. */
    record Strike(long pid, boolean fatal) {}

    long count(long task, Entry.Type type) {
        return entries.getOrDefault(task, List.of()).stream()
                .filter(entry -> entry.type() == type)
                .count();
    }

    Stream<Remark> remarks(long task, Remark.Type type) {
        return remarks.getOrDefault(task, List.of()).stream().filter(remark -> remark.type() == type);
    }

    Stream<Remark> remarks(Remark.Type type) {
        return remarks.keySet().stream().flatMap(task -> remarks(task, type));
    }

    String summary() {
        Map<Boolean, Long> quarantined = receipts.stream()
                .filter(receipt -> states.get(receipt.id()) == TaskState.QUARANTINED)
                .collect(Collectors.partitioningBy(
                        receipt -> receipt.chore().act().isHealthy(), Collectors.counting()));
        return "%s tasks, %s runs, %s deaths, %s interruptions, %s writes refused; quarantined: %s bad tasks, %s healthy"
                .formatted(
                        receipts.size(),
                        remarks(Remark.Type.STARTED).count(),
                        deaths.size(),
                        deaths.stream().mapToInt(death -> death.tasks().size()).sum(),
                        remarks(Remark.Type.REFUSED).count(),
                        quarantined.get(false),
                        quarantined.get(true));
    }
}
