package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.cordon.StoreException;
import java.time.Duration;
import java.util.List;

/** Strikes processes, the network and the store at random. */
record Faults(Facts facts, Dice dice, Supervisors supervisors, Network network) {
    private static final List<StoreCall> METHODS = List.of(
            StoreCall.CLAIM,
            StoreCall.CLAIM,
            StoreCall.CLAIM,
            StoreCall.ADMIT,
            StoreCall.ADMIT,
            StoreCall.END_BATCHES,
            StoreCall.LOAD,
            StoreCall.SUCCEED,
            StoreCall.SUCCEED,
            StoreCall.FINISH,
            StoreCall.HEARTBEAT,
            StoreCall.POLL,
            StoreCall.RECOVER,
            StoreCall.RESERVE,
            StoreCall.JOIN,
            StoreCall.LEAVE,
            StoreCall.FIRE,
            StoreCall.PROMOTE,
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

    void strike() {
        List<Machine> calm = supervisors.running().stream()
                .filter(machine -> machine.callsHeld == 0)
                .filter(machine -> machine.disturbedUntil == null || machine.disturbedUntil.compareTo(facts.now()) < 0)
                .toList();
        if (calm.isEmpty()) {
            return;
        }
        Machine machine = dice.pick(calm);
        Fault fault = dice.pick(List.of(Fault.values()));
        Duration time = dice.upToOneOf(ofSeconds(5), ofSeconds(50), ofSeconds(110));
        facts.log("%s (%s) at %s", fault, time, machine);
        machine.trap = null;
        switch (fault) {
            case KILL -> supervisors.kill(machine);
            case LOST_HOST -> supervisors.lose(machine);
            case FREEZE -> {
                freeze(machine, time);
                facts.stage.after(time, () -> thaw(machine));
            }
            case CUT_OFF -> {
                machine.disturb(facts.now().plus(time));
                machine.cutOff = true;
                facts.stage.after(time, () -> machine.cutOff = false);
            }
            case DEPLOY -> supervisors.deploy(machine);
            case OUTAGE -> network.outage(time);
            case CLOCK_STEP -> facts.stage.stepStoreClock(ofMillis(dice.between(-5000, 5000)));
            case LOST_CALL ->
                trap(machine, () -> {
                    throw new StoreException("The connection broke.");
                });
            case SLOW_CALL -> trap(machine, () -> holdCall(machine, time));
            case FREEZE_IN_CALL ->
                trap(machine, () -> {
                    freeze(machine, time);
                    holdCall(machine, time);
                    thaw(machine);
                });
            case KILL_IN_CALL -> trap(machine, () -> supervisors.kill(machine));
        }
    }

    void disarm() {
        facts.machines.forEach(machine -> machine.trap = null);
    }

    private void trap(Machine machine, Runnable spring) {
        machine.trap = new Network.Trap(dice.pick(METHODS), !dice.oneIn(3), spring);
    }

    /** It lasts longer than was meant if another call is held meanwhile, since that has to return first. */
    private void holdCall(Machine machine, Duration time) {
        machine.callsHeld++;
        facts.stage.runFor(time);
        machine.callsHeld--;
        machine.disturb(facts.now());
    }

    private void freeze(Machine machine, Duration time) {
        machine.disturb(facts.now().plus(time));
        machine.thawedAt = facts.now().plus(time);
        machine.process.freeze();
    }

    private void thaw(Machine machine) {
        machine.thawedAt = facts.now();
        machine.process.thaw();
    }
}
