package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.cordon.StoreException;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import java.time.Duration;
import java.util.List;

/** Injects random faults into processes, the network and the store. */
record FaultInjector(
        GroundTruth truth, RandomChoices random, SimulatedSupervisor supervisor, SimulatedNetwork network) {
    private static final List<StoreCall> METHODS = List.of(
            StoreCall.CLAIM,
            StoreCall.CLAIM,
            StoreCall.CLAIM,
            StoreCall.CLAIM,
            StoreCall.PREVIEW,
            StoreCall.END_BATCHES,
            StoreCall.LOAD,
            StoreCall.SUCCEED,
            StoreCall.SUCCEED,
            StoreCall.FINISH,
            StoreCall.SET_STUCK,
            StoreCall.UPDATE_KIND,
            StoreCall.HEARTBEAT,
            StoreCall.POLL,
            StoreCall.RECOVER,
            StoreCall.RESERVE,
            StoreCall.JOIN,
            StoreCall.LEAVE,
            StoreCall.FIRE,
            StoreCall.PROMOTE,
            StoreCall.READ_STEPS,
            StoreCall.SAVE_STEP,
            StoreCall.AWAIT,
            StoreCall.START_CHILDREN,
            StoreCall.READ_CHILDREN,
            StoreCall.ADD_EVENT,
            StoreCall.END_ISOLATION,
            StoreCall.RECORD_SURVIVAL);

    enum Fault {
        KILL,
        LOST_HOST,
        FREEZE,
        CUT_OFF,
        DEPLOY,
        OUTAGE,
        CLOCK_STEP,
        LOST_CALL,
        SLOW_CALL,
        FREEZE_IN_CALL,
        KILL_IN_CALL
    }

    void injectOne() {
        List<ProcessRecord> healthy = supervisor.running().stream()
                .filter(machine -> machine.blockedCalls == 0)
                .filter(machine -> machine.impairedUntil == null || machine.impairedUntil.compareTo(truth.now()) < 0)
                .toList();
        if (healthy.isEmpty()) {
            return;
        }
        ProcessRecord machine = random.pick(healthy);
        Fault fault = random.pick(List.of(Fault.values()));
        Duration time = random.upToOneOf(ofSeconds(5), ofSeconds(50), ofSeconds(110));
        truth.log("%s (%s) at %s", fault, time, machine);
        network.cancelFault(machine);
        switch (fault) {
            case KILL -> supervisor.kill(machine);
            case LOST_HOST -> supervisor.loseHost(machine);
            case FREEZE -> {
                freeze(machine, time);
                truth.system.after(time, () -> thaw(machine));
            }
            case CUT_OFF -> {
                machine.impairUntil(truth.now().plus(time));
                machine.cutOff = true;
                truth.system.after(time, () -> machine.cutOff = false);
            }
            case DEPLOY -> supervisor.deploy(machine);
            case OUTAGE -> network.outage(time);
            case CLOCK_STEP -> truth.system.shiftStoreClock(ofMillis(random.between(-5000, 5000)));
            case LOST_CALL ->
                duringNextCall(machine, () -> {
                    throw new StoreException("The connection broke.");
                });
            case SLOW_CALL -> duringNextCall(machine, () -> blockCall(machine, time));
            case FREEZE_IN_CALL ->
                duringNextCall(machine, () -> {
                    freeze(machine, time);
                    blockCall(machine, time);
                    thaw(machine);
                });
            case KILL_IN_CALL -> duringNextCall(machine, () -> supervisor.kill(machine));
        }
    }

    void cancelPending() {
        truth.machines.forEach(network::cancelFault);
    }

    private void duringNextCall(ProcessRecord machine, Runnable effect) {
        network.injectFault(machine, new SimulatedNetwork.CallFault(random.pick(METHODS), !random.oneIn(3), effect));
    }

    /** It blocks for longer if another call is blocked meanwhile, since that has to return first. */
    private void blockCall(ProcessRecord machine, Duration time) {
        Duration from = truth.now();
        machine.blockedCalls++;
        truth.system.runFor(time);
        machine.blockedFrom = from;
        machine.blockedUntil = truth.now();
        machine.blockedCalls--;
        machine.impairUntil(truth.now());
    }

    private void freeze(ProcessRecord machine, Duration time) {
        machine.impairUntil(truth.now().plus(time));
        machine.thawedAt = truth.now().plus(time);
        machine.process.freeze();
    }

    private void thaw(ProcessRecord machine) {
        machine.thawedAt = truth.now();
        machine.process.thaw();
    }
}
