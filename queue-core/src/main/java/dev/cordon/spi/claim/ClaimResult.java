package dev.cordon.spi.claim;

import dev.cordon.spi.task.Claim;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a claim gave.
 *
 * @param succeeded how many of the successes passed the fence
 * @param loaded by task, the payloads that were small enough to come with the claim
 * @param blocked kinds with due tasks of which a limit, a hold, their order or a lock let none start
 * @param opensIn by kind, how long until a rate that is used up allows more, or the hold of a key ends
 * @param incomplete whether the store stopped early, so that another claim may give more at once
 */
public record ClaimResult(
        int succeeded,
        List<Claim> claims,
        Map<Long, LoadedTask> loaded,
        Set<String> blocked,
        Map<String, Duration> opensIn,
        boolean incomplete) {}
