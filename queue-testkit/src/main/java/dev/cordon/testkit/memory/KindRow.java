package dev.cordon.testkit.memory;

import dev.cordon.KindStatus;
import dev.cordon.spi.KindSettings;
import dev.cordon.spi.KindStanding;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kind's settings, and what it has been involved in since its last success. */
final class KindRow {
    KindSettings settings;

    @Nullable
    Instant heldUntil;

    private KindStanding standing = KindStanding.CLEAN;

    KindRow(KindSettings settings) {
        this.settings = settings;
    }

    /** Whether it has limits as a whole. */
    boolean isLimited() {
        return settings.limits().maxRunning().isPresent()
                || settings.limits().rateLimit().isPresent();
    }

    boolean isOnTrial() {
        return standing.onTrial();
    }

    KindStanding standing(Instant now) {
        Duration heldFor =
                heldUntil == null || heldUntil.isBefore(now) ? Duration.ZERO : Duration.between(now, heldUntil);
        return new KindStanding(
                standing.deaths(),
                standing.freshDeaths(),
                standing.holds(),
                standing.onTrial(),
                heldFor,
                standing.lastEra());
    }

    void standing(KindStanding next, Instant now) {
        standing = next;
        heldUntil = next.heldFor().isZero() ? null : now.plus(next.heldFor());
    }

    KindStatus status() {
        return new KindStatus(
                settings.name(),
                settings.queue(),
                settings.maxPayloadBytes(),
                settings.poison(),
                settings.limits(),
                standing.state(),
                standing.deaths(),
                Optional.ofNullable(heldUntil));
    }
}
