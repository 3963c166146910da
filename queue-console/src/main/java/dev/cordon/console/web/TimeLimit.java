package dev.cordon.console.web;

import java.time.Duration;
import java.util.function.LongPredicate;

/** Limits the searching, counting or changing of one request. What is left continues in the next request. */
final class TimeLimit {
    /** The step that is under way still ends, and the page is rendered after it, all within half a second. */
    private static final Duration LIMIT = Duration.ofMillis(250);

    private TimeLimit() {}

    /** Returns a test that is true until the limit has passed. */
    static LongPredicate fromNow() {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        return unused -> System.nanoTime() - deadline < 0;
    }
}
