package dev.cordon.it.fault.support;

import dev.cordon.Death;
import dev.cordon.TaskState;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The checks that every fault drill must pass. They are written independently, so that a mistake in the product's own
 * is not shared.
 */
public enum DrillCheck {
    /** Every acknowledged task has succeeded because its handler did the work, or is quarantined. */
    NOTHING_LOST {
        @Override
        public Stream<String> violations(DrillResults results) {
            return results.receipts().stream()
                    .filter(receipt -> {
                        TaskState state = results.states().get(receipt.id());
                        boolean worked = results.events(receipt.id(), HandlerEvent.Type.WORKED)
                                .anyMatch(event ->
                                        event.serial() == receipt.payload().serial());
                        return state != TaskState.QUARANTINED && !(state == TaskState.SUCCEEDED && worked);
                    })
                    .map(receipt -> "%s is %s, after %s"
                            .formatted(
                                    receipt,
                                    Objects.toString(results.states().get(receipt.id()), "gone"),
                                    results.events().getOrDefault(receipt.id(), List.of())));
        }
    },

    /** Each checkpoint, effect and outcome came from the run that owned the task at that moment. */
    NO_STALE_WRITE {
        @Override
        public Stream<String> violations(DrillResults results) {
            return results.entries().values().stream()
                    .filter(DrillCheck::hasStaleWrite)
                    .map(Object::toString);
        }
    },

    /** A task that completes in its own transaction has one effect if it succeeded, and otherwise none. */
    EFFECTS_ONCE {
        @Override
        public Stream<String> violations(DrillResults results) {
            return results.receipts().stream()
                    .filter(receipt -> receipt.payload().act() == DrillPayload.Act.COMMIT)
                    .map(LoadGenerator.Receipt::id)
                    .filter(id -> results.count(id, LedgerEntry.Type.EFFECT)
                            != (results.states().get(id) == TaskState.SUCCEEDED ? 1 : 0))
                    .map(id -> "Task %s: %s".formatted(id, results.entries().get(id)));
        }
    },

    /** A task ran again only after a failure or an interruption. */
    NO_NEEDLESS_RUN {
        @Override
        public Stream<String> violations(DrillResults results) {
            return results.events().keySet().stream()
                    .filter(id -> results.events(id, HandlerEvent.Type.STARTED).count()
                            > 1
                                    + results.count(id, LedgerEntry.Type.FAILED)
                                    + results.count(id, LedgerEntry.Type.INTERRUPTED))
                    .map(id -> "%s with %s"
                            .formatted(
                                    results.events().get(id), results.entries().get(id)));
        }
    },

    /** It takes ten failures, or three interruptions in a row of which the last was alone, or five otherwise. */
    NO_UNJUST_QUARANTINE {
        @Override
        public Stream<String> violations(DrillResults results) {
            return results.states().keySet().stream()
                    .filter(id -> results.states().get(id) == TaskState.QUARANTINED)
                    .filter(id -> !justifiesQuarantine(results.entries().getOrDefault(id, List.of())))
                    .map(id -> "Task %s: %s".formatted(id, results.entries().get(id)));
        }
    },

    /** Every fatal fault is in the log of deaths, and no worker has more deaths than faults. */
    DEATHS_MATCH_FAULTS {
        @Override
        public Stream<String> violations(DrillResults results) {
            return Stream.concat(
                            results.deaths().stream().map(Death::pid),
                            results.faults().stream().map(DrillResults.InjectedFault::pid))
                    .distinct()
                    .flatMap(pid -> {
                        long deaths = results.deaths().stream()
                                .filter(death -> death.pid() == pid)
                                .count();
                        List<DrillResults.InjectedFault> faults = results.faults().stream()
                                .filter(fault -> fault.pid() == pid)
                                .toList();
                        long fatal = faults.stream()
                                .filter(DrillResults.InjectedFault::fatal)
                                .count();
                        return deaths < fatal || deaths > faults.size()
                                ? Stream.of("Process %s has %s deaths after %s".formatted(pid, deaths, faults))
                                : Stream.empty();
                    });
        }
    };

    public abstract Stream<String> violations(DrillResults results);

    private static boolean hasStaleWrite(List<LedgerEntry> entries) {
        LedgerEntry claim = null;
        for (LedgerEntry entry : entries) {
            boolean byOwner = claim != null && claim.process().equals(entry.process());
            switch (entry.type()) {
                case CLAIMED -> claim = entry;
                case INTERRUPTED -> claim = null;
                case CHECKPOINT, EFFECT -> {
                    if (!byOwner || !claim.run().equals(entry.run())) {
                        return true;
                    }
                }
                case SUCCEEDED, FAILED -> {
                    if (!byOwner) {
                        return true;
                    }
                    claim = null;
                }
            }
        }
        return false;
    }

    /** No cool-down ends within a drill, so the last entry is the one that led to the quarantine. */
    private static boolean justifiesQuarantine(List<LedgerEntry> entries) {
        int failures = 0;
        int inARow = 0;
        boolean justified = false;
        for (LedgerEntry entry : entries) {
            if (entry.type() == LedgerEntry.Type.FAILED) {
                failures++;
                inARow = 0;
                justified = failures >= 10;
            } else if (entry.type() == LedgerEntry.Type.INTERRUPTED) {
                inARow++;
                justified = inARow >= (entry.alone() ? 3 : 5);
            }
        }
        return justified;
    }
}
