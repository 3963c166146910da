package dev.cordon.worker.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps all workers of a process from claiming while one of them runs a suspect, since they would die with it. */
public final class IsolationLock {
    /** A worker of the process. Its methods must not block. */
    public interface Member {
        boolean ownsTasks();

        /** Whether it owns no task and its last claim found none. */
        boolean isIdle();

        void resumeClaims();
    }

    private final MonotonicClock clock;
    private final List<Member> members = new ArrayList<>();
    private @Nullable Member owner;
    private boolean claimsBlocked;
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

    /**
     * Takes the lock and blocks ordinary claims. It fails if the lock is taken, or if the time set aside for ordinary
     * work has not ended and a member is busy.
     */
    public synchronized boolean tryAcquire(Member member) {
        if (owner != null
                || !(clock.hasPassed(ordinaryWorkUntil) || members.stream().allMatch(Member::isIdle))) {
            return false;
        }
        owner = member;
        claimsBlocked = true;
        return true;
    }

    public synchronized boolean isDrained() {
        return claimsUnderWay == 0 && members.stream().noneMatch(Member::ownsTasks);
    }

    /** Lets other tasks run beside the suspect. No other member can isolate until the owner releases the lock. */
    public synchronized void allowClaims() {
        claimsBlocked = false;
        members.forEach(Member::resumeClaims);
    }

    /** Releases the lock if the member has it, and sets aside the given time for ordinary work. */
    public synchronized void release(Member member, Duration ordinaryWorkTime) {
        if (member.equals(owner)) {
            owner = null;
            ordinaryWorkUntil = clock.after(ordinaryWorkTime);
            allowClaims();
        }
    }
}
