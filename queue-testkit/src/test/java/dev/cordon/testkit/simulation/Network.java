package dev.cordon.testkit.simulation;

import dev.cordon.StoreException;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.testkit.simulation.Facts.Life;
import dev.cordon.testkit.stage.Wire;
import dev.cordon.testkit.stage.Wire.Call;
import java.time.Duration;

/** Carries workers' calls to the store, or fails to, and notes what they show. */
final class Network {
    /** Something that befalls the next call of a method, before it takes effect or after. */
    record Trap(StoreCall method, boolean after, Runnable spring) {}

    private final Facts facts;
    private final Inspector inspector;
    private final Wire store;
    private int outages;

    Network(Facts facts, Inspector inspector, Wire store) {
        this.facts = facts;
        this.inspector = inspector;
        this.store = store;
    }

    void outage(Duration time) {
        outages++;
        facts.stage.after(time, () -> {
            outages--;
            facts.stage.store().backstage().restart();
        });
    }

    Wire wire(Machine machine, Machine.Settings settings) {
        return call -> {
            spring(machine, call, false);
            if (outages > 0 || machine.cutOff || machine.process.isDead()) {
                throw new StoreException("The store cannot be reached.");
            }
            Object result = store.pass(call);
            note(machine, settings, call, result);
            spring(machine, call, true);
            return result;
        };
    }

    private void spring(Machine machine, Call call, boolean after) {
        Trap trap = machine.trap;
        if (trap != null && trap.after() == after && trap.method().matches(call)) {
            machine.trap = null;
            facts.log("%s is struck %s %s", machine, after ? "after" : "before", trap.method());
            trap.spring().run();
        }
    }

    private void note(Machine machine, Machine.Settings settings, Call call, Object result) {

        Object first = call.arguments() == null ? null : call.arguments()[0];
        if (first instanceof WorkerRegistration joined) {
            facts.workers.putIfAbsent(joined.id(), new Life(joined, machine, settings));
        }
        Life caller = first instanceof Long id && !StoreCall.RECOVER.matches(call) ? facts.workers.get(id) : null;
        inspector.look(caller, StoreCall.RECOVER.matches(call));
        if (caller == null) {
            return;
        }
        if (StoreCall.LEAVE.matches(call)) {
            caller.left = true;
        } else if (StoreCall.HEARTBEAT.matches(call) && result.equals(false) && caller.heardOfDeathAt == null) {
            caller.heardOfDeathAt = facts.now();
        } else if (StoreCall.RESERVE.matches(call)) {
            machine.reservedAt = result.equals(true) ? facts.now() : machine.reservedAt;
        }
    }
}
