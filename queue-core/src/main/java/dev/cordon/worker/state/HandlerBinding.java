package dev.cordon.worker.state;

import dev.cordon.Handler;
import dev.cordon.TaskKind;

/** Pairs a kind with its handler. */
public record HandlerBinding<T>(TaskKind<T> kind, Handler<? super T> handler) {}
