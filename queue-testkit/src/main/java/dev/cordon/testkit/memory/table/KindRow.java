package dev.cordon.testkit.memory.table;

import dev.cordon.KindStatus;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.KindSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kind's settings, and its counters of deaths since its last success. */
public final class KindRow {
    public KindSettings settings;

    public @Nullable Instant heldUntil;

    private KindCounters counters = KindCounters.CLEAN;

    public KindRow(KindSettings settings) {
        this.settings = settings;
    }

    /** Whether it has limits as a whole. */
    public boolean isLimited() {
        return settings.limits().maxRunning().isPresent()
                || settings.limits().rateLimit().isPresent();
    }

    public boolean isOnTrial() {
        return counters.onTrial();
    }

    public KindCounters counters(Instant now) {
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

    public void counters(KindCounters next, Instant now) {
        counters = next;
        heldUntil = next.heldFor().isZero() ? null : now.plus(next.heldFor());
    }

    public KindStatus status() {
        return new KindStatus(
                settings.name(),
                settings.queue(),
                settings.maxPayloadBytes(),
                settings.poison(),
                settings.limits(),
                counters.state(),
                counters.deaths(),
                Optional.ofNullable(heldUntil),
                settings.names().stream()
                        .filter(name -> !name.equals(settings.name()))
                        .toList(),
                settings.retention(),
                settings.cleanUp().map(KindSettings.CleanUp::kind),
                Optional.of(settings.handling()),
                settings.disagreements());
    }
}
