package dev.cordon.worker;

import dev.cordon.Handler;
import dev.cordon.TaskKind;
import dev.cordon.spi.KindSettings;

/** A kind with its handler. */
record Binding<T>(TaskKind<T> kind, Handler<? super T> handler) {
    KindSettings stored() {
        return new KindSettings(kind.name(), kind.queue(), kind.maxPayloadBytes(), kind.poison());
    }
}
