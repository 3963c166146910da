package dev.cordon.testkit.memory;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.policy.SafestSettings;
import dev.cordon.spi.Crowd;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindSettings;
import dev.cordon.spi.Move;
import dev.cordon.spi.Pulse;
import dev.cordon.spi.Registration;
import dev.cordon.spi.Roster;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Scope;
import dev.cordon.spi.Standing.Strike;
import dev.cordon.spi.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

record MemoryRoster(Tables tables) implements Roster {
    private static final Comparator<TaskRow> LAST_CLAIMED_FIRST = Comparator.<TaskRow, Instant>comparing(
                    task -> task.claimedAt)
            .thenComparingLong(task -> task.id)
            .reversed();

    @Override
    public void join(Registration registration) {

        tables.workers.putIfAbsent(registration.id(), new WorkerRow(registration, tables.now()));
        storeKinds();
        tables.version++;
    }

    @Override
    public List<Move> leave(long worker, Function<Entry, Move> rule) {
        WorkerRow row = tables.workers.get(worker);
        if (row == null) {
            return List.of();
        }
        List<Move> moves = heldBy(row).map(tables::entry).map(rule).toList();
        remove(row, moves);
        return moves;
    }

    @Override
    public List<Pulse> pulses() {
        return tables.workers.values().stream().map(this::pulse).toList();
    }

    @Override
    public List<Crowd> crowds(Scope scope, Duration within) {
        return tables.unexplained(within)
                .sorted(comparing(death -> death.worker.heartbeatAt))
                .flatMap(death -> death.crowds(scope, tables.now()))
                .toList();
    }

    @Override
    public Optional<Verdict> recover(long worker, Function<Scene, Optional<Verdict>> judge) {
        WorkerRow row = tables.workers.get(worker);
        if (row == null) {
            return Optional.empty();
        }
        Optional<Verdict> verdict = judge.apply(scene(row));
        verdict.ifPresent(decided -> apply(row, decided));
        return verdict;
    }

    private void apply(WorkerRow worker, Verdict verdict) {
        DeathRow logged = new DeathRow(++tables.lastDeath, worker, verdict, tables.now());
        heldBy(worker)
                .filter(task -> !task.hasAdvanced())
                .flatMap(task -> Stream.ofNullable(task.schedule))
                .forEach(logged.schedules::add);
        tables.deaths.add(logged);
        for (DeathRow death : tables.deaths) {
            Long culprit = verdict.culprits().get(death.era());
            if (culprit != null && death.culprit.isEmpty()) {
                death.culprit = OptionalLong.of(culprit);
            }
        }
        verdict.kinds()
                .forEach(
                        (name, standing) -> tables.kind(name).ifPresent(kind -> kind.standing(standing, tables.now())));
        remove(worker, verdict.moves());
    }

    private void remove(WorkerRow worker, List<Move> moves) {
        new Mover(tables).apply(moves, worker.registration.name());
        tables.workers.remove(worker.id());
        storeKinds();
        tables.version++;
    }

    private void storeKinds() {
        for (KindSettings kind : SafestSettings.of(tables.workers.values().stream()
                .flatMap(worker -> worker.registration.kinds().stream())
                .toList())) {
            tables.kinds.computeIfAbsent(kind.name(), unused -> new KindRow(kind)).settings = kind;
        }
    }

    private Scene scene(WorkerRow worker) {
        List<Scene.Held> held = heldBy(worker).map(task -> held(worker, task)).toList();
        List<Entry> bystanders = bystanders(worker, held);
        Map<String, Scene.Kind> kinds = new TreeMap<>();
        Stream.concat(held.stream().map(Scene.Held::task), bystanders.stream())
                .flatMap(task -> tables.kind(task.kind()).stream())
                .forEach(kind -> kinds.put(
                        kind.settings.name(), new Scene.Kind(kind.settings.poison(), kind.standing(tables.now()))));
        Registration registration = worker.registration;
        return new Scene(
                registration.name(),
                pulse(worker),
                registration.era(),
                worker.isolating,
                registration.kinds().stream()
                        .filter(KindSettings::atMostOnce)
                        .map(KindSettings::name)
                        .collect(toSet()),
                held,
                bystanders,
                kinds);
    }

    private Scene.Held held(WorkerRow worker, TaskRow task) {
        Duration age = Duration.between(task.claimedAt, worker.heartbeatAt);
        return new Scene.Held(tables.entry(task), age.isNegative() ? Duration.ZERO : age, task.alone);
    }

    private List<Entry> bystanders(WorkerRow worker, List<Scene.Held> held) {
        Set<Long> eras = held.stream()
                .flatMap(task -> task.task().standing().strikes().stream())
                .map(Strike::era)
                .collect(toSet());
        return tables.presentIn(eras)
                .filter(task ->
                        task.place == Place.WAITING || (task.place == Place.RUNNING && task.worker != worker.id()))
                .map(tables::entry)
                .toList();
    }

    private Stream<TaskRow> heldBy(WorkerRow worker) {
        return tables.tasks.running().filter(task -> task.worker == worker.id()).sorted(LAST_CLAIMED_FIRST);
    }

    private Pulse pulse(WorkerRow worker) {
        return new Pulse(
                worker.id(),
                worker.heartbeatAt,
                Duration.between(worker.heartbeatAt, tables.now()),
                worker.registration.heartbeat(),
                worker.registration.lease(),
                worker.locked && !tables.locks.contains(worker.id()),
                Duration.between(tables.upSince, tables.now()),
                false);
    }
}
