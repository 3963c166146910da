package dev.cordon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.policy.AdmissionPolicy;
import dev.cordon.policy.FireTimes;
import dev.cordon.policy.Inquest;
import dev.cordon.policy.RunEndings;
import dev.cordon.spi.Admission;
import dev.cordon.spi.Claim;
import dev.cordon.spi.Demand;
import dev.cordon.spi.Flows;
import dev.cordon.spi.KindSettings;
import dev.cordon.spi.Note;
import dev.cordon.spi.Registration;
import dev.cordon.spi.RunId;
import dev.cordon.spi.Scope;
import dev.cordon.spi.Vitals;
import dev.cordon.spi.WorkerSession;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** A worker with no threads and a made-up host, whose every call the test makes. Several can share one session in turn. */
record PlayedWorker(WorkerSession session, long id, Scope scope) {
    static final String HOST = "worker.example";
    static final Note FAILURE = new Note(TaskEvent.Type.FAILED, "It broke", "It broke\n    at here");

    static PlayedWorker join(WorkerSession session, long id, List<String> queues, List<TaskKind<String>> kinds) {
        List<KindSettings> settings =
                kinds.stream().flatMap(kind -> KindSettings.of(kind).stream()).toList();
        Vitals vitals = new Vitals(10_000, 50_000, 0, 0);
        Duration heartbeat = Duration.ofMillis(100);
        Duration lease = Duration.ofSeconds(1);
        session.roster()
                .join(new Registration(id, HOST + ":" + id, id, HOST, 42, heartbeat, lease, queues, settings, vitals));
        session.presence().beat(id, vitals);
        return new PlayedWorker(
                session,
                id,
                new Scope(queues, settings.stream().map(KindSettings::name).toList()));
    }

    /** Claims the next task of the kind, which must be the given one. */
    long claim(TaskKind<?> kind, long task) {
        Demand one = new Demand(kind.queue(), 1, 0, Long.MAX_VALUE);
        List<Claim> claims = kind.limits().arePerKey()
                ? session.claims()
                        .admit(id, kind.name(), AdmissionPolicy.claim(kind.name(), false, one, Flows.KIND))
                        .orElseThrow()
                        .claims()
                : session.claims().claim(id, List.of(kind.name()), List.of(), List.of(one));
        assertThat(claims).extracting(Claim::id).containsExactly(task);
        return task;
    }

    void claimAlone(TaskKind<?> kind) {
        session.isolation().reserve(id, kind.name(), scope.queues(), fleet -> true);
        assertThat(session.isolation()
                        .claim(
                                id,
                                kind.name(),
                                AdmissionPolicy.isolate(kind.name(), scope.queues(), Admission.Action.CLAIM_ALONE)))
                .isPresent();
    }

    RunId run(long task) {
        return session.polls().survey(id, scope, List.of(), true).runs().stream()
                .filter(run -> run.task() == task)
                .findAny()
                .orElseThrow();
    }

    void succeed(long task) {
        session.runs().succeed(id, List.of(run(task)));
    }

    void fail(TaskKind<?> kind, long task) {
        session.runs()
                .finish(
                        id,
                        List.of(run(task)),
                        entry -> new RunEndings(kind, new Random(1)).failure(entry, List.of(FAILURE)));
    }

    void failForGood(TaskKind<?> kind, long task) {
        session.runs()
                .finish(
                        id,
                        List.of(run(task)),
                        entry -> new RunEndings(kind, new Random(1)).permanentFailure(entry, List.of(FAILURE)));
    }

    /** Fires the schedules that are due, and makes their ticks ready. */
    void fire() {
        session.upkeep().fire(scope, schedule -> FireTimes.firing(schedule, PoisonPolicy.defaults()));
        session.upkeep().promote();
    }

    void die() {
        session.roster().recover(id, scene -> Optional.of(Inquest.of(scene, Death.Cause.LOCK_FREED, Set.of())));
    }
}
