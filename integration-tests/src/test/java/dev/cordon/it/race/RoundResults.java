package dev.cordon.it.race;

import dev.cordon.BatchStatus;
import dev.cordon.Enqueued;
import dev.cordon.ScheduleStatus;
import dev.cordon.it.race.RaceLedger.Execution;
import dev.cordon.it.race.RaceLedger.Receipt;
import dev.cordon.it.race.RaceLedger.Write;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The results of a round, collected once its work has ended.
 *
 * @param schedule the schedule as the round's calls left it
 * @param lastTick the payload that it ran after those calls
 */
record RoundResults(
        List<Receipt> receipts,
        List<Execution> executions,
        List<Write> writes,
        List<BatchStatus> batches,
        Optional<ScheduleStatus> schedule,
        Optional<RacePayload> lastTick) {

    /** A payload that was acknowledged and committed. */
    record Stored(Span span, long task, RacePayload payload, boolean added) {}

    Stream<Stored> stored() {
        return effective(Action.ENQUEUE).map(receipt -> {
            Enqueued result = receipt.call().enqueued().orElseThrow();
            return new Stored(
                    receipt.span(), result.id(), receipt.call().payload().orElseThrow(), !result.isDuplicate());
        });
    }

    /** The committed calls that changed something. */
    Stream<Receipt> effective(Action... actions) {
        return receipts.stream()
                .filter(receipt -> receipt.tookEffect()
                        && List.of(actions).contains(receipt.call().action()));
    }

    /** The ways in which a call could have selected a payload. Cancelling a batch leaves the payloads from outside it. */
    Set<String> targetsOf(Stored payload) {
        return Stream.concat(
                        Stream.of(
                                Call.task(payload.task()),
                                Call.batch(payload.payload().batch())),
                        stored().filter(stored -> stored.task() == payload.task())
                                .flatMap(stored -> Stream.of(Call.kind(stored.payload()), Call.key(stored.payload()))))
                .collect(Collectors.toSet());
    }

    Stream<Execution> runsOf(long task) {
        return executions.stream().filter(run -> run.task() == task);
    }

    Stream<Write> writes(long task, Write.Type... types) {
        return writes.stream()
                .filter(write -> write.task() == task && List.of(types).contains(write.type()));
    }

    Stream<Write> writesOf(RacePayload payload) {
        return writes.stream().filter(write -> write.serial() == payload.serial());
    }

    /** Whether both have one replacing key, and the second was committed later. */
    boolean isReplacedBy(RacePayload first, RacePayload second) {
        return first.role() == RacePayload.Role.REPLACING
                && first.kindAndKey().equals(second.kindAndKey())
                && writesOf(first).anyMatch(early -> writesOf(second).anyMatch(late -> early.place() < late.place()));
    }
}
