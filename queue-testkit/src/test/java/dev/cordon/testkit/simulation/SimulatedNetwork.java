package dev.cordon.testkit.simulation;

import dev.cordon.StoreException;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.testkit.clock.StoreInterceptor;
import dev.cordon.testkit.clock.StoreInterceptor.Call;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Passes workers' calls to the store or fails them, and records their effects. */
final class SimulatedNetwork {
    /** A fault in the next call of a method, before the call takes effect or after. */
    record CallFault(StoreCall method, boolean after, Runnable effect) {}

    private final GroundTruth truth;
    private final ChangeObserver observer;
    private final StoreInterceptor store;
    private final Map<ProcessRecord, CallFault> pending = new HashMap<>();
    private int outages;

    SimulatedNetwork(GroundTruth truth, ChangeObserver observer, StoreInterceptor store) {
        this.truth = truth;
        this.observer = observer;
        this.store = store;
    }

    void injectFault(ProcessRecord machine, CallFault fault) {
        pending.put(machine, fault);
    }

    void cancelFault(ProcessRecord machine) {
        pending.remove(machine);
    }

    void outage(Duration time) {
        outages++;
        truth.outageUntil =
                Durations.longer(truth.now().plus(time), Objects.requireNonNullElse(truth.outageUntil, Duration.ZERO));
        truth.system.after(time, () -> {
            outages--;
            truth.system.store().testHooks().restart();
        });
    }

    StoreInterceptor interceptor(ProcessRecord machine, ProcessRecord.Settings settings) {
        return call -> {
            triggerFault(machine, call, false);
            if (outages > 0 || machine.cutOff || machine.process.isDead()) {
                throw new StoreException("The store cannot be reached.");
            }
            Object result = store.intercept(call);
            record(machine, settings, call, result);
            triggerFault(machine, call, true);
            return result;
        };
    }

    private void triggerFault(ProcessRecord machine, Call call, boolean after) {
        CallFault fault = pending.get(machine);
        if (fault != null && fault.after() == after && fault.method().matches(call)) {
            cancelFault(machine);
            truth.log("%s is struck %s %s", machine, after ? "after" : "before", fault.method());
            fault.effect().run();
        }
    }

    private void record(ProcessRecord machine, ProcessRecord.Settings settings, Call call, Object result) {

        Object first = call.arguments() == null ? null : call.arguments()[0];
        if (first instanceof WorkerRegistration joined) {
            truth.workers.putIfAbsent(joined.id(), new WorkerRecord(joined, machine, settings));
        }
        WorkerRecord caller =
                first instanceof Long id && !StoreCall.RECOVER.matches(call) ? truth.workers.get(id) : null;
        observer.checkChanges(caller, StoreCall.RECOVER.matches(call));
        if (caller == null) {
            return;
        }
        if (StoreCall.LEAVE.matches(call)) {
            caller.left = true;
        } else if (StoreCall.HEARTBEAT.matches(call) && result.equals(false) && caller.learnedOfDeathAt == null) {
            caller.learnedOfDeathAt = truth.now();
        } else if (result instanceof Optional<?> claimed && claimed.orElse(null) instanceof StoredTask task) {
            machine.isolatedTask = task.id();
        }
    }
}
