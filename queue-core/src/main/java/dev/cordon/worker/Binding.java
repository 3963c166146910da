package dev.cordon.worker;

import dev.cordon.Handler;
import dev.cordon.TaskKind;

/** A kind with its handler. */
record Binding<T>(TaskKind<T> kind, Handler<? super T> handler) {}
