package dev.cordon.worker;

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
}
