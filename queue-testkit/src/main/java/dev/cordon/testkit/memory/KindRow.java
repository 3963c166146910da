package dev.cordon.testkit.memory;

import dev.cordon.KindStatus;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.KindSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kind's settings, and what it has been involved in since its last success. */
final class KindRow {
    KindSettings settings;

    @Nullable
    Instant heldUntil;

    private KindCounters counters = KindCounters.CLEAN;

    KindRow(KindSettings settings) {
        this.settings = settings;
    }

    /** Whether it has limits as a whole. */
    boolean isLimited() {
        return settings.limits().maxRunning().isPresent()
                || settings.limits().rateLimit().isPresent();
    }

    boolean isOnTrial() {
        return counters.onTrial();
    }

    KindCounters standing(Instant now) {
        Duration heldFor =
                heldUntil == null || heldUntil.isBefore(now) ? Duration.ZERO : Duration.between(now, heldUntil);
        return new KindCounters(
                counters.deaths(),
                counters.freshDeaths(),
                counters.holds(),
                counters.onTrial(),
                heldFor,
                counters.lastEpoch());
    }

    void standing(KindCounters next, Instant now) {
        counters = next;
        heldUntil = next.heldFor().isZero() ? null : now.plus(next.heldFor());
    }

    KindStatus status() {
        return new KindStatus(
                settings.name(),
                settings.queue(),
                settings.maxPayloadBytes(),
                settings.poison(),
                settings.limits(),
                counters.state(),
                counters.deaths(),
                Optional.ofNullable(heldUntil));
    }
}
