package dev.cordon.testkit.queue;

import dev.cordon.TaskKind;
import java.util.function.Predicate;

/** Selects runs of a kind: of those whose payloads match, the first to the last given, counted from 1. */
public record RunSelector<T>(TaskKind<T> kind, Predicate<T> payloads, long first, long last) {
    public RunSelector<T> matching(Predicate<? super T> payload) {
        return new RunSelector<>(kind, payloads.and(payload), first, last);
    }

    public RunSelector<T> between(long first, long last) {
        return new RunSelector<>(kind, payloads, first, last);
    }

    boolean includes(long number) {
        return number >= first && number <= last;
    }
}
