package dev.cordon.worker.claim;

import dev.cordon.StoreException;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.worker.bulk.CallAssembler;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.RunFactory;
import dev.cordon.worker.run.Runner;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Loads the payloads of claimed tasks and passes their runs to each queue's runner. */
public record RunLauncher(
        ClaimStore store, RunFactory runFactory, Slots slots, Map<String, Runner> runners, CallAssembler calls) {

    /**
     * If this throws, the poller or the watchdog hands back the tasks that did not start.
     *
     * @param given the payloads that came with the claim
     */
    public List<Execution> launch(
            Identity owner, List<Claim> tasks, Map<Long, LoadedTask> given, CallAssembler.Purpose purpose) {
        Map<Long, String> unloadable = new HashMap<>();
        Map<Long, LoadedTask> loads = given;
        if (given.size() < tasks.size()) {
            loads = new HashMap<>(given);
            loads.putAll(load(
                    tasks.stream().filter(task -> !given.containsKey(task.id())).toList(), unloadable));
        }
        List<Execution> runs = new ArrayList<>(tasks.size());
        Map<String, List<Runner.PendingRun>> byQueue = new LinkedHashMap<>();
        for (Claim task : tasks) {
            LoadedTask loaded = loads.get(task.id());
            HandlerBinding<?> binding = runFactory.settings().binding(task.kind());
            if (loaded != null && binding instanceof HandlerBinding.InBulk<?> inBulk) {
                runs.add(calls.add(owner, task, loaded, inBulk, purpose));
                continue;
            }
            Runner.PendingRun pending = loaded != null && binding instanceof HandlerBinding.OneByOne<?> oneByOne
                    ? runFactory.create(owner, task, loaded, oneByOne)
                    : runFactory.createFailing(owner, task, unloadable.getOrDefault(task.id(), "It is missing."));
            runs.add(pending.run());
            slots.add(pending.run());
            byQueue.computeIfAbsent(task.queue(), unused -> new ArrayList<>()).add(pending);
        }
        byQueue.forEach(
                (queue, pending) -> Objects.requireNonNull(runners.get(queue)).submit(pending));
        return runs;
    }

    /** A payload that cannot be read fails its own task, and not the batch that it was claimed in. */
    private Map<Long, LoadedTask> load(List<Claim> tasks, Map<Long, String> unloadable) {
        try {
            return store.load(tasks.stream().map(Claim::id).toList());
        } catch (StoreException e) {
            throwIfStoreIsFailing(e);
        }
        Map<Long, LoadedTask> loads = new HashMap<>();
        for (Claim task : tasks) {
            try {
                loads.putAll(store.load(List.of(task.id())));
            } catch (StoreException e) {
                throwIfStoreIsFailing(e);
                unloadable.put(task.id(), String.valueOf(e.getMessage()));
            }
        }
        return loads;
    }

    /** An empty load fails only if the fault is in the store, and not in a payload. */
    private void throwIfStoreIsFailing(StoreException failure) {
        if (OutOfMemoryErrors.foundIn(failure)) {
            throw failure;
        }
        store.load(List.of());
    }
}
