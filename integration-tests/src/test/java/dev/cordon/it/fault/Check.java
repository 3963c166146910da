package dev.cordon.it.fault;

import dev.cordon.Death;
import dev.cordon.TaskState;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What every drill must show. The rules are stated here afresh, so that a mistake in the product's own is not shared. */
enum Check {
    /** Every acknowledged task has succeeded because its handler did the work, or is quarantined. */
    NOTHING_LOST {
        @Override
        Stream<String> violations(Evidence evidence) {
            return evidence.receipts().stream()
                    .filter(receipt -> {
                        TaskState state = evidence.states().get(receipt.id());
                        boolean worked = evidence.remarks(receipt.id(), Remark.Type.WORKED)
                                .anyMatch(remark ->
                                        remark.serial() == receipt.chore().serial());
                        return state != TaskState.QUARANTINED && !(state == TaskState.SUCCEEDED && worked);
                    })
                    .map(receipt -> "%s is %s, after %s"
                            .formatted(
                                    receipt,
                                    Objects.toString(evidence.states().get(receipt.id()), "gone"),
                                    evidence.remarks().getOrDefault(receipt.id(), List.of())));
        }
    },

    /** Each checkpoint, effect and outcome came from the run that held the task just then. */
    NO_STALE_WRITE {
        @Override
        Stream<String> violations(Evidence evidence) {
            return evidence.entries().values().stream()
                    .filter(Check::hasStaleWrite)
                    .map(Object::toString);
        }
    },

    /** A task that completes in its own transaction has one effect if it succeeded, and otherwise none. */
    EFFECTS_ONCE {
        @Override
        Stream<String> violations(Evidence evidence) {
            return evidence.receipts().stream()
                    .filter(receipt -> receipt.chore().act() == Chore.Act.COMMIT)
                    .map(Load.Receipt::id)
                    .filter(id -> evidence.count(id, Entry.Type.EFFECT)
                            != (evidence.states().get(id) == TaskState.SUCCEEDED ? 1 : 0))
                    .map(id -> "Task %s: %s".formatted(id, evidence.entries().get(id)));
        }
    },

    /** A task ran again only after a failure or an interruption. */
    NO_NEEDLESS_RUN {
        @Override
        Stream<String> violations(Evidence evidence) {
            return evidence.remarks().keySet().stream()
                    .filter(id -> evidence.remarks(id, Remark.Type.STARTED).count()
                            > 1 + evidence.count(id, Entry.Type.FAILED) + evidence.count(id, Entry.Type.INTERRUPTED))
                    .map(id -> "%s with %s"
                            .formatted(
                                    evidence.remarks().get(id),
                                    evidence.entries().get(id)));
        }
    },

    /** It takes ten failures, or three interruptions in a row of which the last was alone, or five in any company. */
    NO_UNJUST_QUARANTINE {
        @Override
        Stream<String> violations(Evidence evidence) {
            return evidence.states().keySet().stream()
                    .filter(id -> evidence.states().get(id) == TaskState.QUARANTINED)
                    .filter(id -> !earnsQuarantine(evidence.entries().getOrDefault(id, List.of())))
                    .map(id -> "Task %s: %s".formatted(id, evidence.entries().get(id)));
        }
    },

    /** Every fatal strike is in the log of deaths, and no worker died more often than it was struck. */
    DEATHS_MATCH_STRIKES {
        @Override
        Stream<String> violations(Evidence evidence) {
            return Stream.concat(
                            evidence.deaths().stream().map(Death::pid),
                            evidence.strikes().stream().map(Evidence.Strike::pid))
                    .distinct()
                    .flatMap(pid -> {
                        long deaths = evidence.deaths().stream()
                                .filter(death -> death.pid() == pid)
                                .count();
                        List<Evidence.Strike> strikes = evidence.strikes().stream()
                                .filter(strike -> strike.pid() == pid)
                                .toList();
                        long fatal =
                                strikes.stream().filter(Evidence.Strike::fatal).count();
                        return deaths < fatal || deaths > strikes.size()
                                ? Stream.of("Process %s has %s deaths after %s".formatted(pid, deaths, strikes))
                                : Stream.empty();
                    });
        }
    };

    abstract Stream<String> violations(Evidence evidence);

    private static boolean hasStaleWrite(List<Entry> entries) {
        Entry claim = null;
        for (Entry entry : entries) {
            boolean byHolder = claim != null && claim.process().equals(entry.process());
            switch (entry.type()) {
                case CLAIMED -> claim = entry;
                case INTERRUPTED -> claim = null;
                case CHECKPOINT, EFFECT -> {
                    if (!byHolder || !claim.run().equals(entry.run())) {
                        return true;
                    }
                }
                case SUCCEEDED, FAILED -> {
                    if (!byHolder) {
                        return true;
                    }
                    claim = null;
                }
            }
        }
        return false;
    }

    /** No cool-down ends within a drill, so the last entry is the one that led to the quarantine. */
    private static boolean earnsQuarantine(List<Entry> entries) {
        int failures = 0;
        int inARow = 0;
        boolean earned = false;
        for (Entry entry : entries) {
            if (entry.type() == Entry.Type.FAILED) {
                failures++;
                inARow = 0;
                earned = failures >= 10;
            } else if (entry.type() == Entry.Type.INTERRUPTED) {
                inARow++;
                earned = inARow >= (entry.alone() ? 3 : 5);
            }
        }
        return earned;
    }
}
