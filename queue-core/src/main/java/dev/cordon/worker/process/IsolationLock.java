package dev.cordon.worker.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Limits the claims of all workers of a process while one of them drains for a suspect or runs it, since they would die with it. */
public final class IsolationLock {
    /** A worker of the process. Its methods must not block. */
    public interface Member {
        Optional<OwnedRun> oldestRun();

        /** Whether it owns no task and its last claim found none. */
        boolean isIdle();

        void resumeClaims();
    }

    /** A run of any worker of the process. */
    public record OwnedRun(long taskId, String kind, long claimedAt) {}

    private final MonotonicClock clock;
    private final List<Member> members = new ArrayList<>();
    private @Nullable Member owner;
    private boolean claimsBlocked;
    private volatile Set<String> stoppedKinds = Set.of();
    private int claimsUnderWay;
    private long ordinaryWorkUntil;

    IsolationLock(MonotonicClock clock) {
        this.clock = clock;
        this.ordinaryWorkUntil = clock.nanos();
    }

    public synchronized void add(Member member) {
        members.add(member);
    }

    public synchronized void remove(Member member) {
        members.remove(member);
        release(member, Duration.ZERO);
    }

    /** Returns whether an ordinary claim may start. If so, the caller must call {@link #endClaim} afterwards. */
    public synchronized boolean beginClaim() {
        if (!claimsBlocked) {
            claimsUnderWay++;
        }
        return !claimsBlocked;
    }

    public synchronized void endClaim() {
        claimsUnderWay--;
    }

    /** The kinds that a claim must leave out. */
    public Set<String> stoppedKinds() {
        return stoppedKinds;
    }

    /** Takes the lock. It fails if the lock is taken, or if the time set aside for ordinary work has not ended and a member is busy. */
    public synchronized boolean tryAcquire(Member member) {
        if (owner != null || !(clock.hasPassed(ordinaryWorkUntil) || isIdle())) {
            return false;
        }
        owner = member;
        return true;
    }

    public synchronized boolean isIdle() {
        return members.stream().allMatch(Member::isIdle);
    }

    public synchronized Optional<OwnedRun> oldestRun() {
        return members.stream()
                .flatMap(member -> member.oldestRun().stream())
                .min((one, other) -> Long.signum(one.claimedAt() - other.claimedAt()));
    }

    /** Blocks ordinary claims, and returns whether the process has drained. */
    public synchronized boolean blockClaims() {
        claimsBlocked = true;
        return claimsUnderWay == 0 && oldestRun().isEmpty();
    }

    /** Leaves a kind out of claims until the lock is released or {@link #allowAllClaims} is called. */
    public synchronized void stopKind(String kind) {
        stoppedKinds = Stream.concat(stoppedKinds.stream(), Stream.of(kind)).collect(Collectors.toUnmodifiableSet());
    }

    /** Lets the kinds that are not stopped be claimed. */
    public synchronized void unblockClaims() {
        if (claimsBlocked) {
            claimsBlocked = false;
            members.forEach(Member::resumeClaims);
        }
    }

    /** Lets other tasks run beside the suspect. No other member can isolate until the owner releases the lock. */
    public synchronized void allowAllClaims() {
        claimsBlocked |= !stoppedKinds.isEmpty();
        stoppedKinds = Set.of();
        unblockClaims();
    }

    /** Releases the lock if the member has it, and sets aside the given time for ordinary work. */
    public synchronized void release(Member member, Duration ordinaryWorkTime) {
        if (member.equals(owner)) {
            owner = null;
            ordinaryWorkUntil = clock.after(ordinaryWorkTime);
            allowAllClaims();
        }
    }
}
