package dev.cordon.worker;

import java.util.List;

/** One signal for each step of a worker. */
final class Signals {
    final Signal lifecycle = new Signal();
    final Signal record = new Signal();
    final Signal recover = new Signal();
    final Signal fire = new Signal();
    final Signal trim = new Signal();
    final Signal promote = new Signal();
    final Signal survey = new Signal();
    final Signal isolate = new Signal();
    final Signal claim = new Signal();
    final Signal batch = new Signal();
    final Signal heartbeat = new Signal();
    final Signal sideline = new Signal();
    final Signal watch = new Signal();

    /** The steps that come round by themselves, and look for what no signal has told them. */
    List<Signal> polled() {
        return List.of(heartbeat, lifecycle, survey, isolate, claim, batch, watch);
    }
}
