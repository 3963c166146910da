package dev.cordon.it.race;

import java.util.concurrent.atomic.AtomicLong;

/** When something began and ended, by a counter that all threads share. */
record Span(long from, long to) {
    private static final AtomicLong COUNTER = new AtomicLong();

    static long now() {
        return COUNTER.incrementAndGet();
    }

    static Span since(long from) {
        return new Span(from, now());
    }

    boolean precedes(Span other) {
        return to < other.from;
    }

    boolean overlaps(Span other) {
        return !precedes(other) && !other.precedes(this);
    }

    @Override
    public String toString() {
        return from + ".." + to;
    }
}
